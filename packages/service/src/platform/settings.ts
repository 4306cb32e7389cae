import { z } from "zod";
import { ServiceError } from "./errors";

export interface Settings {
  databaseUrl: string;
  secret: string;
  /** The public address, with no slash at the end. */
  url: string;
  concurrency: number;
  leaseSeconds: number;
  logLevel: string;
}

function wholeNumber(min: number, max: number, fallback: number): z.ZodDefault<z.ZodCoercedNumber> {
  return z.coerce.number(`a whole number from ${min} to ${max}`).int().min(min).max(max).default(fallback);
}

const Variables = z.object({
  DATABASE_URL: z
    .string("a Postgres address, such as postgresql://user:password@host/name")
    .regex(/^postgres(ql)?:\/\//),
  ROUNDTRIP_SECRET: z.string("a random text of at least 16 characters").min(16),
  ROUNDTRIP_URL: z
    .url({ protocol: /^https?$/, error: "an address such as https://agents.example.com" })
    .default("http://127.0.0.1:3000"),
  ROUNDTRIP_CONCURRENCY: wholeNumber(1, 10_000, 100),
  ROUNDTRIP_LEASE_SECONDS: wholeNumber(2, 3_600, 10),
  ROUNDTRIP_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "debug, info, warn, error or silent")
    .default("warn"),
});

export function readSettings(env: Record<string, string | undefined>): Settings {
  const parsed = Variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== "")));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new ServiceError("invalid_input", `Set ${issue?.path.join("")} to ${issue?.message}.`);
  }
  return {
    databaseUrl: parsed.data.DATABASE_URL,
    secret: parsed.data.ROUNDTRIP_SECRET,
    url: parsed.data.ROUNDTRIP_URL.replace(/\/+$/, ""),
    concurrency: parsed.data.ROUNDTRIP_CONCURRENCY,
    leaseSeconds: parsed.data.ROUNDTRIP_LEASE_SECONDS,
    logLevel: parsed.data.ROUNDTRIP_LOG_LEVEL,
  };
}
