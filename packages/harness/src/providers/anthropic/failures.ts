import { APIConnectionTimeoutError, APIError } from "@anthropic-ai/sdk";
import { asHeadersSay, failed, failureOfNetwork, failureOfPage, failureOfStatus, isPage } from "../failures";
import type { Failed } from "../model";

export const checkAddress = "Check the provider's address, which should not end in /v1.";
export const notTheApi = failed("rejected", `The address did not answer like Anthropic's API. ${checkAddress}`);

/** An error inside a stream has no status of its own. */
const statusByType = new Map([
  ["invalid_request_error", 400],
  ["authentication_error", 401],
  ["billing_error", 402],
  ["permission_error", 403],
  ["not_found_error", 404],
  ["request_too_large", 413],
  ["rate_limit_error", 429],
  ["overloaded_error", 529],
]);

export function failureOfStreamError({ type = "", message = "" }: { type?: string; message?: string }): Failed {
  return failureOfStatus(statusByType.get(type) ?? 500, message, checkAddress);
}

/** For whatever the SDK throws before a stream begins. */
export function failureOfError(error: unknown, baseUrl: string): Failed {
  if (!(error instanceof APIError && typeof error.status === "number")) {
    return failureOfNetwork(error, baseUrl, error instanceof APIConnectionTimeoutError);
  }
  const { status } = error;
  const headers = error.headers instanceof Headers ? error.headers : new Headers();
  const isProxys = isPage(headers) && status >= 400 && status !== 413;
  return asHeadersSay(
    isProxys
      ? failureOfPage(status, checkAddress)
      : failureOfStatus(status, String(error.apiMessage ?? ""), checkAddress),
    headers,
  );
}
