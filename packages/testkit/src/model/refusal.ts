const errorTypes: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  409: "conflict_error",
  413: "request_too_large",
  429: "rate_limit_error",
  504: "timeout_error",
  529: "overloaded_error",
};

export function errorTypeOf(status: number): string {
  return errorTypes[status] ?? "api_error";
}

/** Thrown by a rule, so that the first broken rule ends the check, as it does on the real server. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly status = 400,
    readonly errorCode?: string,
  ) {
    super(message);
  }
}

export function refuse(message: string, status?: number, errorCode?: string): never {
  throw new Refusal(message, status, errorCode);
}
