export const httpStatusOf = {
  invalid_input: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  too_fast: 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof httpStatusOf;

/** A refusal. Its message is shown to people, and names the cause and the fix. */
export class ServiceError extends Error {
  override readonly name = "ServiceError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }

  /** By name, because a web server's bundles can each hold their own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "ServiceError";
  }
}

export class TooFast extends ServiceError {
  constructor(
    message: string,
    readonly retryAfterSeconds: number,
  ) {
    super("too_fast", message);
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof ServiceError && "retryAfterSeconds" in value;
  }
}

export function unavailable(part: "database" | "queue"): ServiceError {
  return new ServiceError("unavailable", `Roundtrip cannot reach its ${part} right now. Try again in a moment.`);
}
