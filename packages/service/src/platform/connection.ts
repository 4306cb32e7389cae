import type pg from "pg";
import { limits } from "../limits";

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
