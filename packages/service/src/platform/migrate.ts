import { createHash, randomUUID } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import type pg from "pg";
import { withConnection } from "./connection";

export interface Migration {
  name: string;
  sql: string;
  checksum: string;
}

export interface LedgerRow {
  name: string;
  checksum: string;
  finished: boolean;
}

/** The lock and the ledger are Prisma Migrate's own, so its tools and this function can share a database. */
const prismaLockKey = 72707369;
const createLedger = `
  CREATE TABLE IF NOT EXISTS _prisma_migrations (
    id                  VARCHAR(36) PRIMARY KEY,
    checksum            VARCHAR(64) NOT NULL,
    finished_at         TIMESTAMPTZ,
    migration_name      VARCHAR(255) NOT NULL,
    logs                TEXT,
    rolled_back_at      TIMESTAMPTZ,
    started_at          TIMESTAMPTZ NOT NULL DEFAULT now(),
    applied_steps_count INTEGER NOT NULL DEFAULT 0
  )`;

/**
 * Applies the migrations that the database lacks, each all or nothing, and returns their names.
 * Processes that start together take turns. It uses plain `pg` because Prisma's engine is a download from its vendor.
 */
export async function migrate(databaseUrl: string, migrationsDir: string): Promise<string[]> {
  const migrations = await readMigrations(migrationsDir);
  return withConnection(databaseUrl, async (client) => {
    await lockSchema(client);
    const pending = pendingMigrations(migrations, await readLedger(client));
    for (const migration of pending) {
      await client.query("BEGIN");
      await applyMigration(client, migration);
      await client.query("COMMIT");
    }
    return pending.map(({ name }) => name);
  });
}

/** Changes nothing. Like `migrate`, it throws if this version cannot use the database. */
export async function schemaState(databaseUrl: string, migrationsDir: string): Promise<"empty" | "older" | "current"> {
  const ledger = await withConnection(databaseUrl, readLedger);
  if (ledger.length === 0) return "empty";
  return pendingMigrations(await readMigrations(migrationsDir), ledger).length > 0 ? "older" : "current";
}

/** Until the connection ends. */
export async function lockSchema(client: pg.Client): Promise<void> {
  await client.query("SELECT pg_advisory_lock($1)", [prismaLockKey]);
}

export async function readMigrations(folder: string): Promise<Migration[]> {
  const entries = await readdir(folder, { withFileTypes: true });
  const names = entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
  return Promise.all(
    names.sort().map(async (name) => {
      const sql = await readFile(path.join(folder, name, "migration.sql"), "utf8");
      return { name, sql, checksum: createHash("sha256").update(sql).digest("hex") };
    }),
  );
}

export async function readLedger(client: pg.Client): Promise<LedgerRow[]> {
  if ((await client.query("SELECT WHERE to_regclass('_prisma_migrations') IS NOT NULL")).rowCount === 0) return [];
  const { rows } = await client.query<LedgerRow>(`
    SELECT migration_name AS name, checksum, finished_at IS NOT NULL AS finished
    FROM _prisma_migrations WHERE rolled_back_at IS NULL`);
  return rows;
}

export function pendingMigrations(migrations: Migration[], ledger: LedgerRow[]): Migration[] {
  for (const { name, checksum, finished } of ledger) {
    const known = migrations.find((migration) => migration.name === name);
    if (!known) throw new Error(`The database has migration ${name}, which this version lacks; run a newer Roundtrip.`);
    if (!finished) throw new Error(`Migration ${name} was left unfinished; settle it with \`prisma migrate resolve\`.`);
    if (known.checksum !== checksum) {
      throw new Error(`Migration ${name} changed after it was applied; restore it and put the change in a new one.`);
    }
  }
  return migrations.filter(({ name }) => !ledger.some((row) => row.name === name));
}

/** Call it in a transaction. */
export async function applyMigration(client: pg.Client, { name, sql, checksum }: Migration): Promise<void> {
  await client.query(createLedger);
  await client.query(sql).catch((cause: Error) => {
    throw new Error(`Migration ${name} failed and was rolled back: ${cause.message}`, { cause });
  });
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES ($1, $2, $3, clock_timestamp(), 1)`,
    [randomUUID(), checksum, name],
  );
}
