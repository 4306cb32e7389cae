import { isUtf8 } from "node:buffer";
import { limits } from "../limits";
import { type Body, readBody } from "./body";
import { timedOut, unreachable } from "./causes";
import { admit } from "./guard";
import type { WebNetwork } from "./network";
import type { PrivateHost } from "./private-hosts";
import { parseWebUrl } from "./urls";
import { type Failure, failure } from "./web-tool";

export interface Reach {
  network: WebNetwork;
  /** For the whole download. */
  timeoutMs?: number;
}

export interface Terms extends Reach {
  listed: readonly PrivateHost[];
  accept: string;
  bytesMax: number;
  followsRedirects: boolean;
  /** Turns an answer down by its status and headers, before its body is read. */
  screen(response: Response, url: URL): Failure | undefined;
  signal: AbortSignal;
}

export type Downloaded = (Body & { url: URL }) | Failure;

const redirectStatuses = [301, 302, 303, 307, 308];

/** Gets an address under the guard and within the caps. It throws only when `signal` aborts. */
export async function download(start: URL, terms: Terms): Promise<Downloaded> {
  const { signal: stop, timeoutMs = limits.webDownloadMs } = terms;
  stop.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  stop.addEventListener("abort", abort);

  let url = start;
  let hasAnswered = false;
  const told = (failed: Failure): Failure =>
    url === start ? failed : { ...failed, text: `The address redirects to ${url.href}\n${failed.text}` };
  try {
    for (let hops = 0; hops <= limits.webRedirectsMax; hops += 1) {
      const response = await visit(url, { ...terms, signal: controller.signal });
      if ("kind" in response) return hops === 0 ? { ...response, delivery: "unsent" } : told(response);
      const location = terms.followsRedirects ? locationOf(response) : undefined;
      if (location === undefined) {
        hasAnswered = true;
        const body = terms.screen(response, url) ?? (await readBody(response, terms.bytesMax));
        return body.kind === "failed" ? told(body) : { ...body, url };
      }
      await response.body?.cancel().catch(() => {});
      const next = parseWebUrl(location, url);
      if (!next.ok)
        return told(failure("Bad redirect", `${url.host} sent a redirect that was not followed. ${next.problem}`));
      url = next.url;
    }
    const advice = "It may be a loop, or the site may need cookies, which are never kept.";
    return failure("Too many redirects", `The address redirects more than ${limits.webRedirectsMax} times. ${advice}`);
  } catch (error) {
    stop.throwIfAborted();
    return told(
      controller.signal.aborted ? timedOut(url, timeoutMs, hasAnswered) : unreachable(url, error, hasAnswered),
    );
  } finally {
    clearTimeout(timer);
    stop.removeEventListener("abort", abort);
    abort();
  }
}

async function visit(url: URL, { network, listed, accept, signal }: Terms): Promise<Response | Failure> {
  const { get } = await import("./request");
  const verdict = await admit(url, listed, network, signal);
  return verdict.kind === "failed" ? verdict : get(network, { url, accept, addresses: verdict.addresses, signal });
}

function locationOf({ status, headers }: Response): string | undefined {
  const location = redirectStatuses.includes(status) ? headers.get("location") : null;
  if (location === null) return undefined;
  // Headers are read as Latin-1, but a server that does not escape an address sends it as UTF-8.
  const bytes = Buffer.from(location, "latin1");
  return isUtf8(bytes) ? bytes.toString() : location;
}
