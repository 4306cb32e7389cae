import { z } from "zod";
import { limits } from "../limits";
import { statusLine } from "./causes";
import { download, type Reach } from "./download";
import { parsePrivateHost } from "./private-hosts";
import { parseWebUrl } from "./urls";
import { type Failure, failure } from "./web-tool";

export interface Search {
  query: string;
  page?: number | undefined;
  within?: "day" | "month" | "year" | undefined;
}

export interface Found {
  kind: "found";
  hits: { url: string; title: string; snippet: string; published: string }[];
  /** The engines behind the server that failed, each with its reason. */
  failedEngines: string[];
}

// Each engine fills these as it likes, and one odd result must not cost the others.
const anyText = z.string().catch("");
const Reply = z.object({
  results: z.array(
    z.object({ url: z.string(), title: anyText, content: anyText, publishedDate: anyText }).nullable().catch(null),
  ),
  unresponsive_engines: z.array(z.array(anyText)).catch([]),
});

export async function search(
  server: string,
  { query, page = 1, within }: Search,
  reach: Reach & { signal: AbortSignal },
): Promise<Found | Failure> {
  const url = new URL(server);
  url.pathname = url.pathname.replace(/(\/search)?\/*$/, "/search");
  url.search = `${new URLSearchParams({ q: query, format: "json", pageno: `${page}`, ...(within && { time_range: within }) })}`;
  // An admin chose this server, so it may be private. It gets no further: `!!` in a query has SearXNG redirect anywhere.
  const listed = [parsePrivateHost(url.host) ?? []].flat();
  const terms = {
    listed,
    accept: "application/json",
    bytesMax: limits.webSearchBytesMax,
    followsRedirects: false,
    screen,
  };
  const body = await download(url, { ...reach, ...terms });
  if (body.kind === "failed") return { ...body, text: `The search server could not be used. ${body.text}` };

  const reply = Reply.safeParse(jsonOf(body.bytes));
  if (!reply.success) {
    const text = `${url.host} did not answer with SearXNG's JSON. An admin must check its address under Admin, Web.`;
    return failure("Not SearXNG", text);
  }
  const hits = reply.data.results.flatMap((result) => {
    const parsed = result && parseWebUrl(result.url);
    if (!result || !parsed?.ok) return [];
    return { url: parsed.url.href, title: result.title, snippet: result.content, published: result.publishedDate };
  });
  const failedEngines = reply.data.unresponsive_engines.map(([engine, reason]) => `${engine} (${reason})`);
  return { kind: "found", hits, failedEngines };
}

function screen({ ok, status }: Response): Failure | undefined {
  return ok ? undefined : failure(statusLine(status), `It answered ${statusLine(status)}. ${adviceFor(status)}`);
}

function adviceFor(status: number): string {
  if (status < 400)
    return "A redirect is not followed. Leave any !! out of the query, or have an admin correct the server's address.";
  if (status === 403)
    return "That usually means that its JSON format is off: an admin must add json to search.formats in SearXNG's settings.yml.";
  if (status === 429)
    return "Try again later. If it goes on, an admin must let this service past SearXNG's limiter, or turn that off.";
  if (status === 400) return "Try a simpler query.";
  return status < 500 ? "An admin must check its address under Admin, Web." : "It is safe to try again later.";
}

function jsonOf(bytes: Uint8Array): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    return undefined;
  }
}
