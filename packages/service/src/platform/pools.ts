import type pg from "pg";
import type { Logger } from "pino";
import { limits } from "../limits";
import { openPool } from "./connection";
import type { PrismaClient } from "./generated/client";
import { badgeOf } from "./installation";
import { openPrisma } from "./prisma";
import type { Settings } from "./settings";

/** A process's pools of connections to Postgres. Each connects when it is first used. */
export interface Pools {
  db: PrismaClient;
  /** The connections under `db`, for plain SQL. */
  pool: pg.Pool;
  /** Connections of their own for the statements of each step, which find rows only by key. */
  stepPool: pg.Pool;
  /** For the queue, unless that is in Redis. */
  queuePool: pg.Pool;
  close(): Promise<void>;
}

/** BullMQ's `DEFAULT_SCHEMA`, which is needed before BullMQ is loaded. */
const queueSchema = "bullmq";

export function openPools(settings: Settings, log: Logger): Pools {
  const pool = openPool(settings, log, { max: limits.poolConnectionsMax, application_name: badgeOf(settings) });
  const stepPool = openStepPool(settings, log);
  const queuePool = openPool(settings, log, {
    max: limits.queueConnectionsMax,
    options: `-c search_path=${queueSchema}`,
  });
  const db = openPrisma(pool);
  async function close(): Promise<void> {
    await db.$disconnect();
    await Promise.all([pool.end(), stepPool.end(), queuePool.end()]);
  }
  return { db, pool, stepPool, queuePool, close };
}

/**
 * For the few statements that every step runs. Each finds its rows by their keys, but is handed those as JSON, of whose
 * size the planner knows nothing: left to itself it would plan afresh each time, or scan a table that was once small.
 */
function openStepPool(settings: Settings, log: Logger): pg.Pool {
  const off = ["enable_seqscan", "enable_bitmapscan", "enable_hashjoin", "enable_mergejoin", "jit"];
  const choices = ["plan_cache_mode = force_generic_plan", ...off.map((name) => `${name} = off`)];
  return openPool(settings, log, {
    max: limits.stepConnectionsMax,
    maxLifetimeSeconds: limits.stepConnectionSecondsMax,
    // Not as `options`, which those in DATABASE_URL would replace.
    onConnect: (client) => client.on("error", () => {}).query(choices.map((choice) => `SET ${choice}`).join("; ")),
  });
}
