import pg from "pg";

/** A value, written out as SQL. */
export function literal(value: string | number | null): string {
  return value === null ? "NULL" : pg.escapeLiteral(String(value));
}

/** Keeps out everyone else who asks for `key`, until the transaction ends. */
export function lockSql(key: string): string {
  return `SELECT pg_advisory_xact_lock(hashtextextended(${literal(key)}, 0))`;
}

/**
 * Runs `statements` as one transaction, and returns the rows of the last. They travel as one message, which takes no
 * parameters but holds its locks only while Postgres works: a process that freezes blocks nobody.
 */
export async function sendTogether<Row>(pool: pg.Pool, statements: string[]): Promise<Row[]> {
  const results: unknown = await pool.query(statements.join(";\n"));
  return (results as { rows: Row[] }[]).at(-1)?.rows ?? [];
}

/** The same while nobody else does for `key`. It does not wait for the disk, so it is for what a sweep can put right. */
export function exclusively<Row>(pool: pg.Pool, key: string, statements: string[]): Promise<Row[]> {
  return sendTogether(pool, ["SET LOCAL synchronous_commit = off", lockSql(key), ...statements]);
}
