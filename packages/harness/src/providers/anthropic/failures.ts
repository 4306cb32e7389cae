import { APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk";
import type { Failure } from "../../journal/values";
import { limits } from "../../limits";
import type { Failed } from "../model";
import { NotSent } from "../not-sent";
import type { Connection } from "./client";

export function failed(kind: Failure["kind"], message: string): Failed {
  return { ok: false, failure: { kind, message } };
}

const checkAddress = "Check the provider's address, which should not end in /v1.";
export const notTheApi = failed("rejected", `The address did not answer like Anthropic's API. ${checkAddress}`);

const adviceByStatus: Record<number, string> = {
  401: "The key was refused. An admin must connect the model with a valid key.",
  402: "The provider reports a billing problem. Check the account's credit and spending limit.",
  403: "The key may not use this model. Check its permissions with the provider.",
  404: `The provider does not know this model or address. Check the model's id. ${checkAddress}`,
  408: "The provider timed out.",
  429: "The provider's rate limit was reached.",
  529: "The provider is overloaded.",
};

/** An error inside a stream has no status of its own. */
const statusByType: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
  overloaded_error: 529,
};

/** What no retry can mend. Given no address, the SDK would send the key to Anthropic, whoever it was issued by. */
export function failureOfConnection({ baseUrl, apiKey }: Connection): Failed | undefined {
  if (!URL.canParse(baseUrl)) return failed("rejected", `The provider has no valid address. ${checkAddress}`);
  if (/^[ -~]*$/.test(apiKey.trim())) return undefined;
  return failed("rejected", "The key holds a line break or a character that no key has. Copy it again, in full.");
}

export function failureOfStreamError({ type = "", message }: { type?: string; message?: string }): Failed {
  return failureOfStatus(Object.hasOwn(statusByType, type) ? (statusByType[type] ?? 500) : 500, message);
}

/** For whatever the SDK throws before a stream begins. */
export function failureOfError(error: unknown, baseUrl: string): Failed {
  if (error instanceof APIError && typeof error.status === "number") {
    const { failure } = failureOfStatus(error.status, error.apiMessage ?? undefined);
    const headers = error.headers instanceof Headers ? error.headers : new Headers();
    const told = headers.get("x-should-retry");
    if (told === "false" && failure.kind === "transient") failure.kind = "rejected";
    if (told === "true" && failure.kind === "rejected") failure.kind = "transient";
    return { ok: false, failure, retryAfterMs: retryAfterMs(headers) };
  }
  const notSent = NotSent.within(error);
  if (notSent) return failed(notSent.lasting ? "rejected" : "transient", notSent.message);
  const host = new URL(baseUrl).host;
  if (error instanceof APIConnectionTimeoutError)
    return failed("transient", `The provider at ${host} did not answer in time.`);
  return failed(
    "transient",
    `The provider at ${host} could not be reached (${rootCause(error)}). Check its address and the network.`,
  );
}

function failureOfStatus(status: number, said = ""): Failed {
  const quoted = said ? ` The provider said: "${shorten(String(said)).replace(/\.$/, "")}".` : "";
  // Neither of these has an error code, so the wording is all there is to go by.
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

  const transient = status === 408 || status === 409 || status === 429 || status >= 500;
  // An empty account and a self-set spending limit both come as a plain 400.
  const billing = status === 400 && /credit balance|usage limits?\b/i.test(said);
  const advice =
    adviceByStatus[billing ? 402 : status] ??
    `The provider ${transient ? "had a fault" : "refused the request"} (${status}).`;
  return failed(transient ? "transient" : "rejected", advice + quoted);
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

export function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error.cause) return rootCause(error.cause);
  return "code" in error && typeof error.code === "string" ? error.code : error.message.slice(0, 200);
}

export function neverConnected(error: unknown): boolean {
  if (NotSent.within(error)) return true;
  return /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E\w+UNREACH|UND_ERR_CONNECT_TIMEOUT)$|CERT|TLS|SSL/.test(rootCause(error));
}
