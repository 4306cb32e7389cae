import pg from "pg";

/** A value, written out as SQL. */
export function literal(value: string | number | null): string {
  return value === null ? "NULL" : pg.escapeLiteral(String(value));
}

/**
 * Runs `statements` while nobody else does for `key`, and returns the rows of the last. They travel as one message,
 * which takes no parameters but holds its lock only while Postgres works: a process that freezes blocks nobody.
 * The commit does not wait for the disk, so this is for state that a sweep can put right.
 */
export async function exclusively<Row>(pool: pg.Pool, key: string, statements: string[]): Promise<Row[]> {
  const lock = `SELECT pg_advisory_xact_lock(hashtextextended(${literal(key)}, 0))`;
  const results: unknown = await pool.query(["SET LOCAL synchronous_commit = off", lock, ...statements].join(";\n"));
  return (results as { rows: Row[] }[]).at(-1)?.rows ?? [];
}
