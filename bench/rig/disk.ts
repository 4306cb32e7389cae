import pg from "pg";

/** Every contender's copy of the texts that are read. */
const workspaceTables = ["files", "blobs", "thread_blobs"];

/** The size of each table with its indexes, without dead rows: how many of those there are is up to autovacuum. */
export async function tableBytes(databaseUrl: string): Promise<Map<string, number>> {
  const client = new pg.Client(databaseUrl);
  await client.connect();
  try {
    const { rows } = await client.query<{ name: string }>(
      "SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' AND tablename <> ALL ($1)",
      [workspaceTables],
    );
    const sizes = new Map<string, number>();
    for (const { name } of rows) {
      await client.query(`VACUUM FULL ${pg.escapeIdentifier(name)}`);
      sizes.set(name, Number((await client.query("SELECT pg_total_relation_size($1) AS bytes", [name])).rows[0].bytes));
    }
    return sizes;
  } finally {
    await client.end();
  }
}

/** The tables that have grown, the most first. */
export function growth(before: Map<string, number>, after: Map<string, number>): [table: string, bytes: number][] {
  const changes = [...after].map(([table, bytes]): [string, number] => [table, bytes - (before.get(table) ?? 0)]);
  return changes.filter(([, bytes]) => bytes > 0).sort(([, a], [, b]) => b - a);
}
