import { type DestinationStream, type Logger, type LoggerOptions, pino, stdTimeFunctions } from "pino";
import { limits } from "../limits";
import { isOutage } from "./outage";

export function openLog(level: string, destination: DestinationStream = process.stderr): Logger {
  const format = { timestamp: stdTimeFunctions.isoTime, formatters: { level: (label: string) => ({ level: label }) } };
  return pino({ level, ...format, serializers: { err: describe }, hooks: quietDuringOutages() }, destination);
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
  const { name, cause } = error;
  const message = withoutValues(error);
  const stack = error.stack?.replace(error.message, () => message);
  return { name, message, code: "code" in error ? error.code : undefined, stack, cause: cause && describe(cause) };
}

/** Prisma prints the arguments of the call that failed above its reason, and a JSON parser quotes its input. */
function withoutValues({ name, message }: Error): string {
  if (name === "SyntaxError") return message.replace(/['"].*['"]/s, "…");
  if (!name.startsWith("PrismaClient")) return message;
  return (message.trim().split("\n").at(-1) ?? "").replace(
    /(?<=invalid input.*: )".*"|(?<=Failing row contains ).*/s,
    "…",
  );
}
