import { limits } from "../../limits";
import { isRead, type Network } from "./definition";
import type { HttpRequest } from "./request";

export type Body =
  | { kind: "whole" | "capped"; bytes: Uint8Array }
  /** The status arrived, but what followed broke off, took too long or could not be unpacked. */
  | { kind: "broken"; cause: string };

export interface Answer {
  kind: "answered";
  /** After any redirects. */
  url: string;
  status: number;
  headers: Headers;
  body: Body;
}

export type Exchange = Answer | { kind: "unsent" | "unanswered"; cause: string };

export interface Patience {
  timeoutSeconds: number;
  bytesMax?: number;
  signal: AbortSignal;
}

/** Sends the request once, and reads its answer up to the size cap. It throws only when `signal` aborts. */
export async function exchange(network: Network, request: HttpRequest, patience: Patience): Promise<Exchange> {
  const { timeoutSeconds, bytesMax = limits.answerBytesMax, signal } = patience;
  signal.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutSeconds * 1000);
  signal.addEventListener("abort", abort);

  function causeOf(error: unknown): string {
    signal.throwIfAborted();
    return controller.signal.aborted ? `It timed out after ${timeoutSeconds} s.` : describe(error);
  }
  try {
    const response = await follow(network, request, controller.signal);
    const body = await readBody(response, bytesMax).catch(
      (error: unknown): Body => ({ kind: "broken", cause: causeOf(error) }),
    );
    return { kind: "answered", url: response.url, status: response.status, headers: response.headers, body };
  } catch (error) {
    return { kind: network.wasNeverSent(error) ? "unsent" : "unanswered", cause: causeOf(error) };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
  }
}

/** Only a read is redirected, and only within its origin: the headers are for that origin, and an action goes once. */
async function follow(network: Network, request: HttpRequest, signal: AbortSignal): Promise<Response> {
  const { method, body } = request;
  // No connection is kept. A server may close an idle one just as it is used again, and nobody could then tell whether
  // the action had arrived.
  const headers = { ...request.headers, connection: "close" };
  let url = new URL(request.url);
  for (let hops = 0; ; hops += 1) {
    const response = await network.fetch(url, { method, headers, body, signal, redirect: "manual" });
    const target = redirectOf(response, url);
    if (target?.origin !== url.origin || !isRead(request) || hops === limits.redirectsMax) return response;
    await response.body?.cancel().catch(() => {});
    url = target;
  }
}

function redirectOf({ status, headers }: Response, from: URL): URL | null {
  const location = [301, 302, 303, 307, 308].includes(status) ? headers.get("location") : null;
  return location !== null && URL.canParse(location, from.href) ? new URL(location, from) : null;
}

/** Counts unpacked bytes. Leaving the loop closes the connection. */
async function readBody(response: Response, bytesMax: number): Promise<Body> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of response.body ?? []) {
    chunks.push(chunk);
    length += chunk.length;
    if (length > bytesMax) return { kind: "capped", bytes: Buffer.concat(chunks, bytesMax) };
  }
  return { kind: "whole", bytes: Buffer.concat(chunks) };
}

/** `fetch` says only "fetch failed" or "terminated", and keeps the reason in the cause. */
function describe(error: unknown): string {
  if (!(error instanceof Error)) return `${error}.`;
  if (error.message.endsWith(".")) return error.message;
  return error.cause ? describe(error.cause) : `The cause: ${error.message || error.name}.`;
}
