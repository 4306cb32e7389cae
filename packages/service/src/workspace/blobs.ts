import { workspaceLimits } from "@roundtrip/tools";
import type { PoolClient } from "pg";
import { ServiceError } from "../platform/errors";
import type { Db, Service } from "../platform/service";

// File contents go through `pg` itself: Prisma would carry each one through JSON and base64.

/** Saves the content and the thread's claim on it together, so that it is never there to be collected. */
export async function saveBlob(
  { pool }: Service,
  threadId: string,
  sha256: string,
  content: Uint8Array,
  storedBytesMax: number = workspaceLimits.storedBytesMax,
): Promise<void> {
  const client = await pool.connect();
  let committed = false;
  try {
    await client.query("BEGIN");
    // A thread's uploads take turns, or several could each fit into the same room.
    await client.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`uploads/${threadId}`]);
    if ((await addedUpBytes(client, threadId, sha256, content.length)) > storedBytesMax) throw full(storedBytesMax);
    await insertBlob(client, threadId, sha256, content);
    await client.query("COMMIT");
    committed = true;
  } finally {
    // Closing the connection rolls back.
    client.release(!committed);
  }
}

/** What the thread would store with this content, or 0 if it has it already. */
async function addedUpBytes(client: PoolClient, threadId: string, sha256: string, bytes: number): Promise<number> {
  const { rows } = await client.query<{ stored: number | null; held: boolean | null }>(
    "SELECT sum(bytes)::float8 AS stored, bool_or(sha256 = $2) AS held FROM thread_blobs WHERE thread_id = $1",
    [threadId, sha256],
  );
  return rows[0]?.held ? 0 : (rows[0]?.stored ?? 0) + bytes;
}

function full(storedBytesMax: number): ServiceError {
  return new ServiceError(
    "too_large",
    `A workspace can store ${storedBytesMax / 2 ** 30} GB, and this file does not fit. Replaced and deleted files ` +
      "count too, because the thread's history keeps them. Start another thread.",
  );
}

async function insertBlob(client: PoolClient, threadId: string, sha256: string, content: Uint8Array): Promise<void> {
  await client.query(
    `WITH blob AS (
       INSERT INTO blobs (sha256, content) SELECT $2, $3 FROM threads WHERE id = $1 FOR KEY SHARE
       ON CONFLICT (sha256) DO UPDATE SET content = excluded.content WHERE false)
     INSERT INTO thread_blobs (thread_id, sha256, bytes) SELECT id, $2, $4 FROM threads WHERE id = $1 FOR KEY SHARE
     ON CONFLICT DO NOTHING`,
    [threadId, sha256, content, content.length],
  );
}

/**
 * Comes as one row for each slice, so that no huge hex string is parsed at once. It is one statement, and `|| ''`
 * unpacks the content once, because Postgres would otherwise decompress from the start for every slice.
 */
export async function readBlob({ pool }: Service, sha256: string): Promise<Uint8Array> {
  const { rows } = await pool.query<{ start: number; slice: Buffer }>({
    name: "read-blob",
    text: `SELECT start, substring(content FROM start + 1 FOR $2) AS slice
           FROM (SELECT content || ''::bytea AS content FROM blobs WHERE sha256 = $1 OFFSET 0) AS whole,
                generate_series(0, octet_length(content), $2) AS start`,
    values: [sha256, workspaceLimits.sliceBytes],
  });
  if (rows.length === 0) throw new ServiceError("not_found", "The file is gone, because its thread was deleted.");
  return Buffer.concat(rows.sort((a, b) => a.start - b.start).map(({ slice }) => slice));
}

/** Deletes those of the blobs that no thread refers to any more. */
export async function collectBlobs(tx: Db, hashes: string[]): Promise<void> {
  // Lock first, then look in a new statement: only that one sees a reference that was being added meanwhile.
  await tx.$executeRaw`SELECT FROM blobs WHERE sha256 = ANY(${hashes}::text[]) ORDER BY sha256 FOR UPDATE`;
  await tx.$executeRaw`
    DELETE FROM blobs WHERE sha256 = ANY(${hashes}::text[])
      AND NOT EXISTS (SELECT FROM thread_blobs WHERE thread_blobs.sha256 = blobs.sha256)`;
}
