import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Logger } from "pino";
import { limits } from "../limits";
import { type Bus, openBus } from "./bus";
import { connectionTo } from "./connection";
import { type Prisma, PrismaClient } from "./generated/client";
import { openLog } from "./log";
import { openQueue, type RunQueue } from "./queue";
import type { Settings } from "./settings";
import { type Turns, takingTurns } from "./turns";

/** Prisma's client, inside a transaction or not. */
export type Db = Prisma.TransactionClient;

/** What one process holds open. Every function of the service is handed it. */
export interface Service {
  settings: Settings;
  db: PrismaClient;
  /** The connections under `db`, for the journal's one-statement commits. */
  pool: pg.Pool;
  bus: Bus;
  queue: RunQueue;
  log: Logger;
  /** For work that would queue for a database lock. Waiting here instead leaves the connections to everyone else. */
  inTurn: Turns;
  close(): Promise<void>;
}

export async function openService(settings: Settings): Promise<Service> {
  const log = openLog(settings.logLevel);
  const pool = new pg.Pool({
    ...connectionTo(settings.databaseUrl),
    max: limits.poolConnectionsMax,
    // In a pool this also bounds the wait for a free connection, which a burst of uploads can make long.
    connectionTimeoutMillis: limits.transactionWaitMs,
    // Below the lease time, so that a frozen process cannot keep a journal locked against its successor.
    idle_in_transaction_session_timeout: settings.leaseSeconds * 900,
  });
  const lost = (err: Error): void => log.warn({ err }, "A database connection was lost");
  pool.on("error", lost);
  // A connection that breaks while it is lent out reports to its own listeners, and with none would end the process.
  pool.on("connect", (client) => client.on("error", () => {}));

  const db = new PrismaClient({
    adapter: new PrismaPg(pool),
    transactionOptions: { maxWait: limits.transactionWaitMs, timeout: limits.transactionMs },
  });
  const bus = openBus(settings.databaseUrl, pool, log);
  const queue = openQueue(settings.databaseUrl, log);

  async function close(): Promise<void> {
    await Promise.all([queue.close(), bus.close()]);
    await db.$disconnect();
    await pool.end();
  }
  return { settings, db, pool, bus, queue, log, inTurn: takingTurns(), close };
}
