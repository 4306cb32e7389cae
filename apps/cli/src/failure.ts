/** A problem that the operator can fix. Its message is one sentence that names the fix, and is shown without a stack. */
export class Failure extends Error {}

/** Ends the command with this code. Whatever there was to say has been said. */
export class Exit extends Error {
  constructor(readonly code: number) {
    super(`Exit ${code}`);
  }
}

/** Receives one line of progress. */
export type Report = (line: string) => void;

/** What every slow stage needs: somewhere to report, and a way to be interrupted. */
export interface Progress {
  report: Report;
  signal: AbortSignal;
}

export function errorCode(error: unknown): unknown {
  return error instanceof Error && "code" in error ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  // A connection refused on several addresses arrives as an AggregateError with an empty message.
  if (error instanceof AggregateError) return errorMessage(error.errors[0]);
  return error instanceof Error ? error.message : String(error);
}
