import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { readBody } from "../body";
import { logFailure, withRetryAfter } from "../failure";
import { limits } from "../limits";
import { lastingCallerOf } from "../live";
import { getService } from "../service";
import { rethrowForTrpc } from "./procedures";
import { appRouter } from "./router";

export async function handleTrpc(request: Request): Promise<Response> {
  const service = await getService();
  const { url, method, headers, signal } = request;
  const body = method === "POST" ? readBody(request, limits.jsonBytesMax) : Promise.resolve(undefined);
  const response = await fetchRequestHandler({
    endpoint: "/api/trpc",
    router: appRouter,
    req: new Request(url, { method, headers, signal, body: await body.catch(() => undefined) }),
    // A body that was refused is reported from here, so that the refusal comes in the form tRPC's client reads.
    createContext: () => body.then(() => lastingCallerOf(service, request)).catch(rethrowForTrpc),
    onError({ error }) {
      if (error.code === "INTERNAL_SERVER_ERROR") logFailure(service, error.cause ?? error);
    },
  });
  if (!response.headers.has("Cache-Control")) response.headers.set("Cache-Control", "no-store");
  return withRetryAfter(response);
}
