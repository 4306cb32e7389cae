import { type EngineName, engineNames } from "@roundtrip/tools";
import { z } from "zod";
import { ServiceError } from "./errors";
import { parseRedisUrl, type RedisAddress } from "./transport/redis-address";

export interface Settings {
  databaseUrl: string;
  /** Null keeps the queue and the bus in Postgres. */
  redis: RedisAddress | null;
  secret: string;
  /** The public address, with no slash at the end. */
  url: string;
  /** How many reverse proxies stand in front, each adding to X-Forwarded-For. */
  proxies: number;
  concurrency: number;
  /** Null leaves it to the capacity of the workers that are alive. */
  runsPerPerson: number | null;
  /** How many changes one person may ask of one web process in a minute. */
  writesPerMinute: number;
  leaseSeconds: number;
  shutdownSeconds: number;
  logLevel: string;
  /** Without it, there are no metrics. */
  metricsToken?: string;
  /** Undefined takes bubblewrap where it works. */
  shell?: EngineName;
  /** Set by the command for the processes that it starts. Without it, the programs run from their sources. */
  programsDir?: string;
}

function wholeNumber(min: number, max: number): z.ZodCoercedNumber {
  return z.coerce.number(`a whole number from ${min} to ${max}`).int().min(min).max(max);
}

const Variables = z.object({
  DATABASE_URL: z
    .string("a Postgres address, such as postgresql://user:password@host/name")
    .regex(/^postgres(ql)?:\/\//),
  REDIS_URL: z
    .string()
    .transform(parseRedisUrl)
    .refine(
      Boolean,
      "an address such as redis://:password@host:6379/0 or rediss://host, with the password percent-encoded",
    )
    .optional(),
  ROUNDTRIP_SECRET: z.string("a random text of at least 16 characters").min(16),
  ROUNDTRIP_URL: z
    .url({ protocol: /^https?$/, error: "an address such as https://agents.example.com" })
    .default("http://127.0.0.1:3000"),
  ROUNDTRIP_PROXIES: wholeNumber(0, 10).optional(),
  ROUNDTRIP_CONCURRENCY: wholeNumber(1, 10_000).default(100),
  ROUNDTRIP_LEASE_SECONDS: wholeNumber(2, 3_600).default(10),
  ROUNDTRIP_RUNS_PER_PERSON: wholeNumber(1, 1_000_000).optional(),
  ROUNDTRIP_WRITES_PER_MINUTE: wholeNumber(1, 100_000_000).default(6_000),
  ROUNDTRIP_SHUTDOWN_SECONDS: wholeNumber(0, 3_600).default(15),
  ROUNDTRIP_LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "debug, info, warn, error or silent")
    .default("warn"),
  ROUNDTRIP_METRICS_TOKEN: z
    .string("a random text of at least 16 ASCII characters, with no spaces")
    .regex(/^[!-~]{16,}$/)
    .optional(),
  ROUNDTRIP_SHELL: z.enum(engineNames, "bubblewrap or just-bash").optional(),
});

/** What a supervisor has to pass on to the processes that it starts. */
export const settingNames: string[] = Object.keys(Variables.shape);

export function readSettings(env: Record<string, string | undefined>): Settings {
  const parsed = Variables.safeParse(Object.fromEntries(Object.entries(env).filter(([, value]) => value !== "")));
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    throw new ServiceError("invalid_input", `Set ${issue?.path.join("")} to ${issue?.message}.`);
  }
  return {
    databaseUrl: parsed.data.DATABASE_URL,
    redis: parsed.data.REDIS_URL ?? null,
    secret: parsed.data.ROUNDTRIP_SECRET,
    url: parsed.data.ROUNDTRIP_URL.replace(/\/+$/, ""),
    // Roundtrip speaks no TLS itself, so an https address means a proxy.
    proxies: parsed.data.ROUNDTRIP_PROXIES ?? (parsed.data.ROUNDTRIP_URL.startsWith("https:") ? 1 : 0),
    concurrency: parsed.data.ROUNDTRIP_CONCURRENCY,
    leaseSeconds: parsed.data.ROUNDTRIP_LEASE_SECONDS,
    runsPerPerson: parsed.data.ROUNDTRIP_RUNS_PER_PERSON ?? null,
    writesPerMinute: parsed.data.ROUNDTRIP_WRITES_PER_MINUTE,
    shutdownSeconds: parsed.data.ROUNDTRIP_SHUTDOWN_SECONDS,
    logLevel: parsed.data.ROUNDTRIP_LOG_LEVEL,
    metricsToken: parsed.data.ROUNDTRIP_METRICS_TOKEN,
    shell: parsed.data.ROUNDTRIP_SHELL,
    programsDir: env.ROUNDTRIP_PROGRAMS_DIR,
  };
}
