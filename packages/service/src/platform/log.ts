import { type DestinationStream, type Logger, type LoggerOptions, pino } from "pino";
import { limits } from "../limits";
import { isOutage } from "./outage";

export function openLog(level: string, destination: DestinationStream = process.stderr): Logger {
  return pino({ level, serializers: { err: describe }, hooks: quietDuringOutages() }, destination);
}

/** An outage fails every run, request and timer, again and again. Each kind of line says so once in a while. */
function quietDuringOutages(): LoggerOptions["hooks"] {
  const lines = new Map<unknown, { writtenAt: number; skipped: number }>();
  return {
    logMethod(args, write) {
      const [fields, message] = args;
      if (!(typeof fields === "object" && fields && "err" in fields && isOutage(fields.err))) {
        return write.apply(this, args);
      }
      const last = lines.get(message);
      if (last && Date.now() - last.writtenAt < limits.outageLogMs) return void last.skipped++;
      lines.set(message, { writtenAt: Date.now(), skipped: 0 });
      write.call(this, { ...fields, skipped: last?.skipped || undefined }, message);
    },
  };
}

/** Only these fields: `pg` hangs its whole client on an error, with its connection's keys, and Postgres a row's values. */
function describe(error: unknown): unknown {
  if (!(error instanceof Error)) return String(error);
  const { name, message, stack, cause } = error;
  return { name, message, code: "code" in error ? error.code : undefined, stack, cause: cause && describe(cause) };
}
