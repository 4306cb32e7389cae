import { type DestinationStream, type Logger, pino } from "pino";

export function openLog(level: string, destination: DestinationStream = process.stderr): Logger {
  return pino({ level, serializers: { err: describe } }, destination);
}

/** Only these fields: `pg` hangs its whole client on an error, with its connection's keys, and Postgres a row's values. */
function describe(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { name, message, stack, cause } = error;
  return { name, message, code: "code" in error ? error.code : undefined, stack, cause: cause && describe(cause) };
}
