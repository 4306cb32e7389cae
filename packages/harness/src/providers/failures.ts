// What can go wrong between the harness and any provider, in words for people.
import type { Failure } from "../journal/values";
import { limits } from "../limits";
import type { Connection, Failed } from "./model";
import { NotSent } from "./not-sent";

export function failed(kind: Failure["kind"], message: string): Failed {
  return { ok: false, failure: { kind, message } };
}

export const keyRefused = {
  ...failed("rejected", "The key was refused. Check that it is complete and still active."),
  keyRefused: true,
} as const;

export const endedEarly = failed("transient", "The provider's reply ended before it was complete.");

export function brokeOff(error: unknown): Failed {
  return failed("transient", `The provider's reply broke off (${rootCause(error)}).`);
}

export function declined(category: string | null): Failed {
  const advice =
    "Reword the request. If it declines again, start a new thread: this one still holds the first wording.";
  return failed("refusal", `The model declined to answer${category ? ` (category: ${category})` : ""}. ${advice}`);
}

/** What no retry can mend. Given no address, an SDK would send the key to its maker, whoever it was issued by. */
export function failureOfConnection({ baseUrl, apiKey }: Connection, checkAddress: string): Failed | undefined {
  if (!URL.canParse(baseUrl)) return failed("rejected", `The provider has no valid address. ${checkAddress}`);
  if (/^[ -~]*$/.test(apiKey.trim())) return undefined;
  return failed("rejected", "The key holds a line break or a character that no key has. Copy it again, in full.");
}

export function failureOfNetwork(error: unknown, baseUrl: string, hasTimedOut: boolean): Failed {
  const notSent = NotSent.within(error);
  if (notSent) return failed(notSent.lasting ? "rejected" : "transient", notSent.message);
  const { host } = new URL(baseUrl);
  if (hasTimedOut) return failed("transient", `The provider at ${host} did not answer in time.`);
  return failed(
    "transient",
    `The provider at ${host} could not be reached (${rootCause(error)}). Check its address and the network.`,
  );
}

const adviceByStatus: Record<number, string> = {
  401: "The key was refused. An admin must connect the model with a valid key.",
  402: "The provider reports a billing problem. Check the account's credit and spending limit.",
  403: "The key may not use this model. Check its permissions with the provider.",
  408: "The provider timed out.",
  429: "The provider's rate limit was reached.",
  529: "The provider is overloaded.",
};

/** `said` is the provider's own message. Some refusals have no error code, so its wording is all there is to go by. */
export function failureOfStatus(status: number, said: string, checkAddress: string): Failed {
  const quoted = quotationOf(said);
  if (status === 413 || (status === 400 && /prompt is too long/i.test(said))) {
    return failed(
      "context",
      `The conversation is too long for this model. Drop or clear some of it under Context.${quoted}`,
    );
  }
  if (
    status === 400 &&
    /Invalid `(signature|data)` in `(redacted_)?thinking` block|thinking.* cannot be modified/.test(said)
  ) {
    return failed("signature", `The provider no longer accepts this thread's earlier thinking.${quoted}`);
  }
  if (status >= 300 && status < 400)
    return failed("rejected", `The provider answered with a redirect. ${checkAddress}`);
  if (status === 404) {
    return failed(
      "rejected",
      `The provider does not know this model or address. Check the model's id. ${checkAddress}${quoted}`,
    );
  }

  const transient = isTransient(status);
  // An empty account and a self-set spending limit both come as a plain 400.
  const billing = status === 400 && /credit balance|usage limits?\b/i.test(said);
  const advice =
    adviceByStatus[billing ? 402 : status] ??
    `The provider ${transient ? "had a fault" : "refused the request"} (${status}).`;
  return failed(transient ? "transient" : "rejected", advice + quoted);
}

/** The status of a page says nothing about the key or the model: whatever sent it has seen neither. */
export function failureOfPage(status: number, checkAddress: string): Failed {
  const message = `A web page (${status}) came back in the place of the provider's answer, most likely from a proxy or a firewall.`;
  return isTransient(status) ? failed("transient", message) : failed("rejected", `${message} ${checkAddress}`);
}

export function isPage(headers: Headers): boolean {
  return headers.get("content-type")?.includes("html") ?? false;
}

function isTransient(status: number): boolean {
  return status === 408 || status === 409 || status === 429 || status >= 500;
}

/** A provider can say whether, and when, to try again. */
export function asHeadersSay({ failure, ...rest }: Failed, headers: Headers): Failed {
  const told = headers.get("x-should-retry");
  let { kind } = failure;
  if (told === "false" && kind === "transient") kind = "rejected";
  if (told === "true" && kind === "rejected") kind = "transient";
  return { ...rest, failure: { ...failure, kind }, retryAfterMs: retryAfterMs(headers) };
}

export function quotationOf(said: string): string {
  return said ? ` The provider said: "${shorten(said).replace(/\.$/, "")}".` : "";
}

/** Never cuts inside a word: the start of a quoted key would get past the mask. */
function shorten(said: string): string {
  if (said.length <= limits.providerMessageCharsMax) return said;
  return `${said
    .slice(0, limits.providerMessageCharsMax)
    .replace(/[!-~]*$/, "")
    .toWellFormed()}…`;
}

function retryAfterMs(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  return [
    Number.parseFloat(headers.get("retry-after-ms") ?? ""),
    Number.parseFloat(after) * 1000,
    // `Date.parse` reads even "-1" as a date.
    after.endsWith("GMT") ? Math.max(0, Date.parse(after) - Date.now()) : Number.NaN,
  ].find((ms) => Number.isFinite(ms) && ms >= 0);
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause) return rootCause(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.message.slice(0, 200);
}

export function neverConnected(error: unknown): boolean {
  if (NotSent.within(error)) return true;
  return /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|TLS|SSL/.test(rootCause(error));
}
