import { type Documents, type McpPool, openDocuments, openMcpPool, openShell, type Shell } from "@roundtrip/tools";
import type { Logger } from "pino";
import { limits } from "../limits";
import { type Bus, openBus } from "./bus";
import { databaseProbe } from "./connection";
import type { Prisma } from "./generated/client";
import { redisPrefixOf } from "./installation";
import { openLog } from "./log";
import { network } from "./network";
import { openPools, type Pools } from "./pools";
import { openQueue, type RunQueue } from "./queue";
import { readingStore } from "./readings";
import type { Settings } from "./settings";
import { postgresTransport } from "./transport/postgres";
import { type Turns, takingTurns } from "./turns";
import { settlesWithin } from "./waiting";

/** Prisma's client, inside a transaction or not. */
export type Db = Prisma.TransactionClient;

/** What one process holds open. Every function of the service is handed it. */
export interface Service extends Pick<Pools, "db" | "pool" | "stepPool"> {
  settings: Settings;
  bus: Bus;
  queue: RunQueue;
  log: Logger;
  documents: Documents;
  /** Its connections to MCP servers, and the programs that it has started for them. */
  mcp: McpPool;
  /** The first call finds out which engine works here. */
  shell(): Promise<Shell>;
  /** In milliseconds since 1970. Budgets tell their windows by it. */
  now(): number;
  /** For work that would queue for a database lock. Waiting here instead leaves the connections to everyone else. */
  inTurn: Turns;
  /** Asks on a connection of its own, and so tells a database that is away from one that is busy. */
  databaseAnswers(): Promise<boolean>;
  close(): Promise<void>;
}

export async function openService(settings: Settings, now = Date.now, connect = openPools): Promise<Service> {
  const log = openLog(settings.logLevel);
  const pools = connect(settings, log);
  const { db, pool, stepPool } = pools;
  const transport = settings.redis
    ? (await import("./transport/redis")).redisTransport(settings.redis, redisPrefixOf(settings), log)
    : postgresTransport(settings, pools, log);
  const bus = openBus(transport, log);
  const queue = openQueue(transport, log);
  const programsFolder = settings.programsDir;
  const documents = openDocuments({ programsFolder, store: readingStore(pool) });
  const mcp = openMcpPool(network);
  let opened: Promise<Shell> | undefined;
  function shell(): Promise<Shell> {
    opened ??= openShell({ engine: settings.shell, programsFolder });
    return opened;
  }

  async function release(): Promise<void> {
    documents.close();
    (await opened)?.close();
    await Promise.all([queue.close(), bus.close(), mcp.close()]);
    await Promise.all([transport.close(), pools.close()]);
  }
  // A server that has frozen never says goodbye.
  const close = async (): Promise<void> => void (await settlesWithin(release(), limits.answerMs));
  const databaseAnswers = databaseProbe(settings.databaseUrl);
  return {
    settings,
    db,
    pool,
    stepPool,
    bus,
    queue,
    log,
    documents,
    mcp,
    shell,
    now,
    inTurn: takingTurns(),
    databaseAnswers,
    close,
  };
}
