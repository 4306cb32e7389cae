import { isDeepStrictEqual } from "node:util";
import type pg from "pg";

export interface Snapshot {
  /** False once a table or a sequence has been added or dropped. */
  fits(): Promise<boolean>;
  /** Puts the rows and sequences back, and returns how many rows it had to delete. */
  rewind(): Promise<number>;
}

const ownRelations = `
  SELECT oid::regclass::text AS name, relkind AS kind FROM pg_class
  WHERE relkind IN ('r', 'S') AND relnamespace::regnamespace::text !~ '^(pg_|information_schema)' ORDER BY oid`;

/** Those that hold even in a replica, such as the guard of the audit log. */
const firmTriggers = `SELECT tgrelid::regclass::text AS "table", quote_ident(tgname) AS name FROM pg_trigger WHERE tgenabled = 'A'`;

/** Remembers what a database holds, in temporary tables of `client`, which nobody else can see. */
export async function takeSnapshot(client: pg.Client): Promise<Snapshot> {
  // Switches off triggers and foreign keys, so that the order of the tables does not matter.
  await client.query("SET session_replication_role = replica");
  const { rows: relations } = await client.query<{ name: string; kind: "r" | "S" }>(ownRelations);
  const statements: string[] = [];
  for (const [index, { name, kind }] of relations.entries()) {
    const { rows } = await client.query(`TABLE ${name} LIMIT 1`);
    if (kind === "S") {
      statements.push(`SELECT setval('${name}', ${rows[0].last_value}, ${rows[0].is_called})`);
      continue;
    }
    // TRUNCATE would make every connection forget its plans.
    statements.push(`DELETE FROM ${name}`);
    if (rows.length === 0) continue;
    await client.query(`CREATE TEMPORARY TABLE snapshot_${index} AS TABLE ${name}`);
    statements.push(`INSERT INTO ${name} OVERRIDING SYSTEM VALUE TABLE snapshot_${index}`);
  }

  const { rows: triggers } = await client.query<{ table: string; name: string }>(firmTriggers);
  const turn = (how: string): string[] =>
    triggers.map(({ table, name }) => `ALTER TABLE ${table} ${how} TRIGGER ${name}`);
  const script = [...turn("DISABLE"), ...statements, ...turn("ENABLE ALWAYS")].join(";\n");

  return {
    fits: async () => isDeepStrictEqual((await client.query(ownRelations)).rows, relations),
    async rewind() {
      const results = [await client.query(script)].flat();
      return results.reduce((sum, { command, rowCount }) => sum + (command === "DELETE" ? (rowCount ?? 0) : 0), 0);
    },
  };
}
