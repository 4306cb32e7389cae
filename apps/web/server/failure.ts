import { httpStatusOf, type Service, ServiceError } from "@roundtrip/service";

/** An unexpected error can hold SQL, paths or credentials, so only the log gets its own words. */
export const internalMessage = "Something went wrong in Roundtrip. Try again; the server's log has the details.";

export function logFailure(service: Service, err: unknown): void {
  service.log.error({ err }, "A web request failed");
}

export function errorResponse(service: Service, error: unknown): Response {
  if (!(error instanceof ServiceError)) {
    logFailure(service, error);
    return Response.json({ error: { code: "internal", message: internalMessage } }, { status: 500 });
  }
  const { code, message } = error;
  const headers = code === "unauthorized" ? { "WWW-Authenticate": "Bearer" } : undefined;
  return Response.json({ error: { code, message } }, { status: httpStatusOf[code], headers });
}
