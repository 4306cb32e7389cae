import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import pg from "pg";
import { to as copyTo } from "pg-copy-streams";
import { withConnection } from "../platform/connection";
import { ServiceError } from "../platform/errors";
import { readLedger } from "../platform/migrate";
import { backupFormat, chunked, lineOf, type Table } from "./format";

/**
 * Writes all that the database holds at one moment, while it stays in use. It needs no pg_dump, whose version must
 * match the server's, and takes the tables as they are, so it also works before an upgrade has migrated them.
 */
export function writeBackup(databaseUrl: string, destination: Writable, signal?: AbortSignal): Promise<void> {
  return withConnection(databaseUrl, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL DateStyle = ISO");
    const migrations = await readLedger(client);
    if (migrations.length === 0) throw new ServiceError("conflict", "This database holds nothing of Roundtrip's yet.");
    const tables = await tablesOf(client);

    async function* parts(): AsyncGenerator<string | Buffer> {
      yield lineOf({ ...backupFormat, madeAt: new Date().toISOString(), migrations });
      for (const table of tables) {
        yield lineOf(table);
        yield* chunked(client.query(copyTo(`COPY ${sqlOf(table)} TO STDOUT`)));
      }
      yield lineOf(null);
    }
    await pipeline(parts, createGzip(), destination, { signal });
  });
}

export function sqlOf({ table, columns }: Table): string {
  return `${pg.escapeIdentifier(table)} (${columns.map((column) => pg.escapeIdentifier(column))})`;
}

/** The queue has a schema of its own, and holds nothing that the runs do not. */
async function tablesOf(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(`
    SELECT relname AS table, array_agg(attname::text ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid AND attnum > 0 AND NOT attisdropped
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r' AND relname <> '_prisma_migrations'
    GROUP BY relname ORDER BY relname`);
  return rows;
}
