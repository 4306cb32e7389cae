import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip } from "node:zlib";
import type pg from "pg";
import { from as copyFrom } from "pg-copy-streams";
import { withConnection } from "../platform/connection";
import { ServiceError } from "../platform/errors";
import { applyMigration, lockSchema, pendingMigrations, readLedger, readMigrations } from "../platform/migrate";
import { backupFormat, damaged, Head, PartReader, Table } from "./format";
import { sqlOf } from "./write";

/**
 * Fills an empty database, all or nothing, in the schema that the backup was made with. `migrate` takes it from there,
 * and then `callOffStaleWork`. Returns when the backup was made.
 */
export async function restoreBackup(
  databaseUrl: string,
  migrationsDir: string,
  source: Readable,
  { keepRuns } = { keepRuns: false },
): Promise<Date> {
  const migrations = await readMigrations(migrationsDir);
  // Every error of the two reaches the reader of `unzipped`, when it next reads.
  const unzipped = createGunzip().on("error", () => {});
  pipeline(source, unzipped).catch(() => {});
  const parts = new PartReader(unzipped[Symbol.asyncIterator]());

  return withConnection(databaseUrl, async (client) => {
    await lockSchema(client);
    if ((await readLedger(client)).length > 0) {
      const advice = "Restore into a new ROUNDTRIP_DATA_DIR or an empty database, before its first start.";
      throw new ServiceError("conflict", `This database is in use by Roundtrip, and is never overwritten. ${advice}`);
    }
    const head = await parts.line(Head);
    if (
      head.version > backupFormat.version ||
      head.migrations.some(({ name }) => !migrations.some((own) => own.name === name))
    ) {
      throw new ServiceError(
        "conflict",
        "A newer Roundtrip made this backup. Restore it with that version, or a later one.",
      );
    }
    const later = pendingMigrations(migrations, head.migrations);
    await client.query("BEGIN");
    for (const migration of migrations) if (!later.includes(migration)) await applyMigration(client, migration);
    await withoutForeignKeys(client, () => copyTables(client, parts));
    await advanceSequences(client);
    // Those that were alive belong to the original.
    await client.query("DELETE FROM workers");
    if (!keepRuns) await client.query("UPDATE installation SET restored_at = now()");
    await client.query("COMMIT; ANALYZE");
    return new Date(head.madeAt);
  })
    .catch((error: unknown) => {
      // zlib's own errors, and Postgres's for rows that make no sense.
      throw error instanceof Error && "code" in error && /^(Z_|22|23)/.test(`${error.code}`) ? damaged() : error;
    })
    .finally(() => unzipped.destroy());
}

async function copyTables(client: pg.Client, parts: PartReader): Promise<void> {
  const next = (): Promise<Table | null> => parts.line(Table.nullable());
  for (let table = await next(); table; table = await next()) {
    await pipeline(parts.rows(), client.query(copyFrom(`COPY ${sqlOf(table)} FROM STDIN`)));
  }
  await parts.end();
}

/** Tables can then come in any order. Adding the keys again checks every reference, and needs no superuser. */
async function withoutForeignKeys(client: pg.Client, work: () => Promise<void>): Promise<void> {
  const { rows } = await client.query<{ table: string; name: string; definition: string }>(`
    SELECT conrelid::regclass::text AS table, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace ORDER BY oid`);
  for (const { table, name } of rows) await client.query(`ALTER TABLE ${table} DROP CONSTRAINT ${name}`);
  await work();
  for (const { table, name, definition } of rows)
    await client.query(`ALTER TABLE ${table} ADD CONSTRAINT ${name} ${definition}`);
}

async function advanceSequences(client: pg.Client): Promise<void> {
  const { rows } = await client.query<{ sql: string }>(`
    SELECT format('SELECT setval(pg_get_serial_sequence(%L, %L), max(%2$I)) FROM %1$I', table_name, column_name) AS sql
    FROM information_schema.columns WHERE table_schema = current_schema() AND column_default LIKE 'nextval(%'`);
  for (const { sql } of rows) await client.query(sql);
}
