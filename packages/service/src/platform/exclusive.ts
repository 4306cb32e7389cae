import pg from "pg";

/** A value, written out as SQL. */
export function literal(value: string | number | null): string {
  return value === null ? "NULL" : pg.escapeLiteral(String(value));
}

/** Keeps out everyone else who asks for one of the keys, until the transaction ends. They are taken in this order. */
export function lockSql(...keys: string[]): string {
  return `SELECT pg_advisory_xact_lock(hashtextextended(key, 0)) FROM unnest(ARRAY[${keys.map(literal)}]::text[]) AS key`;
}

// Statements that are joined into one message run as one transaction. Such a message takes no parameters, but it holds
// its locks only while Postgres works: a process that freezes blocks nobody.

/**
 * Runs `statements` while nobody else does for `key`, and returns the rows of the last. It does not wait for the disk,
 * so it is for what a sweep can put right.
 */
export async function exclusively<Row>(pool: pg.Pool, key: string, statements: string[]): Promise<Row[]> {
  return lastRowsOf(await pool.query(["SET LOCAL synchronous_commit = off", lockSql(key), ...statements].join(";\n")));
}

type Prepared<Row> = (pool: pg.Pool, before: string[], values: (string | number)[]) => Promise<Row[]>;

/**
 * A statement that ends such a message, after those `before` it, and waits for the disk. Each connection plans it once,
 * since planning a large statement takes longer than running it.
 */
export function prepared<Row>(name: string, text: string): Prepared<Row> {
  const preparedOn = new WeakSet<pg.PoolClient>();
  return async (pool, before, values) => {
    const client = await pool.connect();
    try {
      const prepare = preparedOn.has(client) ? [] : [`PREPARE ${name} AS ${text}`];
      const results = await client.query(
        [...prepare, ...before, `EXECUTE ${name} (${values.map(literal)})`].join(";\n"),
      );
      preparedOn.add(client);
      client.release();
      return lastRowsOf(results);
    } catch (error) {
      client.release(true);
      throw error;
    }
  };
}

function lastRowsOf<Row>(results: unknown): Row[] {
  return (results as { rows: Row[] }[]).at(-1)?.rows ?? [];
}
