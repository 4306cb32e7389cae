import { httpStatusOf, isOutage, type Service, ServiceError, TooFast, unavailable } from "@roundtrip/service";
import { limits } from "./limits";

/** An unexpected error can hold SQL, paths or credentials, so only the log gets its own words. */
export const internalMessage = "Something went wrong in Roundtrip. Try again; the server's log has the details.";

export function logFailure(service: Service, err: unknown): void {
  service.log.error({ err }, "A web request failed");
}

/** What to tell the caller, or null if the error is a bug. */
export function refusalOf(error: unknown): ServiceError | null {
  if (error instanceof ServiceError) return error;
  return isOutage(error) ? unavailable("database") : null;
}

export function withRetryAfter(response: Response): Response {
  if (response.status === httpStatusOf.unavailable) response.headers.set("Retry-After", `${limits.retryAfterSeconds}`);
  return response;
}

export function errorResponse(service: Service, error: unknown): Response {
  const refusal = refusalOf(error);
  if (!refusal) {
    logFailure(service, error);
    return Response.json({ error: { code: "internal", message: internalMessage } }, { status: 500 });
  }
  const { code, message } = refusal;
  const headers = new Headers();
  if (code === "unauthorized") headers.set("WWW-Authenticate", "Bearer");
  if (refusal instanceof TooFast) headers.set("Retry-After", `${refusal.retryAfterSeconds}`);
  return withRetryAfter(Response.json({ error: { code, message } }, { status: httpStatusOf[code], headers }));
}
