import { checkHealth, type Export, readMetrics, type Service, ServiceError } from "@roundtrip/service";
import { type Handler, Hono } from "hono";
import { z } from "zod";
import { errorResponse, logFailure } from "../failure";
import { lastingCallerOf, openLiveStream } from "../live";
import { countRequest } from "../rate-limit";
import { getService } from "../service";
import { download, downloadExport } from "./download";
import { eventStream } from "./event-stream";
import { inputReader } from "./input";
import { describeApi } from "./openapi";
import { basePath, type Route, referencePath } from "./route";
import { routes, sections } from "./routes";

interface Env {
  Bindings: { service: Service };
}

const Bytes = z.instanceof(Uint8Array);
const File = z.object({ path: z.string(), content: Bytes });
const Exported = z.object({ name: z.string(), mediaType: z.string(), text: z.custom<Export["text"]>() });

export const app = new Hono<Env>();

app.use(async ({ req }, next) => {
  // Hono would keep a broken escape as it is, and a file would be saved under a name that nobody meant.
  try {
    decodeURIComponent(new URL(req.url).pathname);
  } catch {
    throw new ServiceError("invalid_input", "The address is not valid percent-encoded UTF-8. Write a % itself as %25.");
  }
  await next();
});

app.get("/api/health", async ({ env: { service } }) => {
  await checkHealth(service);
  return Response.json({ status: "ok" });
});

app.get("/api/metrics", async ({ req, env: { service } }) => {
  const token = /^bearer +(.+)/i.exec(req.header("authorization") ?? "")?.[1] ?? "";
  const { mediaType, text } = await readMetrics(service, token);
  return new Response(text, { headers: { "Content-Type": mediaType } });
});

app.get(`${basePath}/openapi.json`, ({ env }) => Response.json(describeApi(sections, env.service.settings.url)));

for (const route of routes) {
  const pattern = route.path.replace(/\{(\w+)\}/g, (_, field) => (field === "path" ? ":path{.+}" : `:${field}`));
  app.on(route.method, basePath + pattern, handlerOf(route));
}

app.notFound(({ req, env }) => {
  const advice = `No route has this address and the method ${req.method}. ${referencePath} and ${basePath}/openapi.json list them all.`;
  return errorResponse(env.service, new ServiceError("not_found", advice));
});

app.onError((error, { env }) => errorResponse(env.service, error));

function handlerOf(route: Route): Handler<Env> {
  const readInput = inputReader(route);
  const takesInput = !(route.operation.input instanceof z.ZodVoid);
  return async ({ req, env: { service } }) => {
    const sender = await lastingCallerOf(service, req.raw);
    // The operation would refuse too, but only after a stranger's whole upload had been read.
    if (!sender.person && route.operation.access !== "anyone") {
      throw new ServiceError("unauthorized", "Send a valid API token in the header `Authorization: Bearer TOKEN`.");
    }
    await countRequest(sender, route.operation, route.method === "get" ? "read" : "write");
    const input = await readInput(req);
    // A body can take minutes to arrive, and its sender may have lost their access meanwhile.
    const caller = route.body ? await lastingCallerOf(service, req.raw) : sender;
    function onBreak(error: unknown): void {
      if (!(error instanceof ServiceError)) logFailure(service, error);
    }
    switch (route.reply) {
      case "events": {
        const stream = await openLiveStream(caller, input.threadId, input.after?.toString());
        return eventStream(stream, onBreak);
      }
      case "archive":
      case "export":
        return downloadExport(Exported.parse(await route.operation.call(caller, input)), onBreak);
      case "file": {
        const { content, path } = File.parse(await route.operation.call(caller, input));
        return download(content, path);
      }
      case "bytes":
        return download(Bytes.parse(await route.operation.call(caller, input)));
      case undefined:
        return Response.json((await route.operation.call(caller, takesInput ? input : undefined)) ?? {});
    }
  };
}

export async function handleRest(request: Request): Promise<Response> {
  const response = await app.fetch(request, { service: await getService() });
  response.headers.set("X-Content-Type-Options", "nosniff");
  if (!response.headers.has("Cache-Control")) response.headers.set("Cache-Control", "no-store");
  return response;
}
