import pg from "pg";
import type { Logger } from "pino";
import { limits } from "../limits";
import { isOutage } from "./outage";
import type { Settings } from "./settings";
import { settlesWithin } from "./waiting";

/** What every connection to Postgres is opened with, so that none can hang for good. */
export function connectionTo(databaseUrl: string): pg.ClientConfig {
  return {
    connectionString: databaseUrl,
    keepAlive: true,
    keepAliveInitialDelayMillis: limits.connectMs,
    connectionTimeoutMillis: limits.connectMs,
    query_timeout: limits.queryMs,
  };
}

/** For work of any length. Ending the connection frees its locks, and rolls back what was not committed. */
export async function withConnection<T>(databaseUrl: string, use: (client: pg.Client) => Promise<T>): Promise<T> {
  const client = new pg.Client({ ...connectionTo(databaseUrl), query_timeout: undefined });
  // A lost connection also rejects the query in flight, which is where it is reported.
  client.on("error", () => {});
  await client.connect();
  try {
    return await use(client);
  } finally {
    await client.end();
  }
}

export function openPool({ databaseUrl, leaseSeconds }: Settings, log: Logger, config: pg.PoolConfig): pg.Pool {
  const pool = new pg.Pool({
    ...connectionTo(databaseUrl),
    // In a pool this also bounds the wait for a free connection, which a burst of uploads can make long.
    connectionTimeoutMillis: limits.transactionWaitMs,
    // A new connection costs a process, a password check and a plan for each statement.
    idleTimeoutMillis: limits.connectionIdleMs,
    // Below the lease time, so that a frozen process cannot keep a journal locked against its successor.
    idle_in_transaction_session_timeout: leaseSeconds * 900,
    ...config,
  });
  pool.on("error", (err) => log.warn({ err }, "A database connection was lost"));
  // A connection that breaks while it is lent out reports to its own listeners, and with none would end the process.
  return pool.on("connect", (client) => client.on("error", () => {}));
}

/** Returns a function that says whether Postgres accepts a connection. However many ask, it tries once at a time. */
export function databaseProbe(databaseUrl: string): () => Promise<boolean> {
  let latest: Promise<boolean> | undefined;

  async function probe(): Promise<boolean> {
    const client = new pg.Client(connectionTo(databaseUrl)).on("error", () => {});
    // A refusal, such as for too many connections, is an answer too.
    const answer = client.connect().then(
      () => true,
      (error: unknown) => !isOutage(error),
    );
    void answer.then(() => client.end());
    const answered = (await settlesWithin(answer, limits.answerMs)) && (await answer);
    // Good news keeps for a moment, so that a burst of slow requests is no burst of connections.
    if (answered) setTimeout(() => (latest = undefined), limits.suspicionMs).unref();
    else latest = undefined;
    return answered;
  }
  return () => (latest ??= probe());
}
