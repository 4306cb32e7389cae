import { isTRPCClientError } from "@trpc/client";

/** The HTTP status with which the server refused a call, if it answered at all. */
export function statusOf(error: unknown): number | undefined {
  const status: unknown = isTRPCClientError(error) ? error.data?.httpStatus : undefined;
  return typeof status === "number" ? status : undefined;
}

/** A sentence to show for a failure. The server's refusals are already written for people. */
export function messageOf(error: unknown): string {
  if (isTRPCClientError(error) && statusOf(error) === undefined) {
    return "Roundtrip did not answer. Check your connection, then try again.";
  }
  if (typeof error === "string") return error;
  return error instanceof Error && error.message ? error.message : "Something went wrong. Try again.";
}

/** Roundtrip, a proxy in front of it or a store behind it is away. Trying again later will help. */
export function isOutage(error: unknown): boolean {
  return isTRPCClientError(error) && [undefined, 502, 503, 504].includes(statusOf(error));
}
