import type { Db, Service } from "../platform/service";

// File contents go through `pg` itself: Prisma would carry each one through JSON and base64.

/** Saves the content and the thread's claim on it together, so that it is never there to be collected. */
export async function saveBlob(
  { pool }: Service,
  threadId: string,
  sha256: string,
  content: Uint8Array,
): Promise<void> {
  await pool.query(
    `WITH blob AS (
       INSERT INTO blobs (sha256, content) SELECT $2, $3 FROM threads WHERE id = $1 FOR KEY SHARE
       ON CONFLICT (sha256) DO UPDATE SET content = excluded.content WHERE false)
     INSERT INTO thread_blobs (thread_id, sha256) SELECT id, $2 FROM threads WHERE id = $1 FOR KEY SHARE
     ON CONFLICT DO NOTHING`,
    [threadId, sha256, content],
  );
}

export interface StoredFile {
  sha256: string;
  content: Uint8Array;
}

export async function readFile({ pool }: Service, threadId: string, path: string): Promise<StoredFile | null> {
  const { rows } = await pool.query<StoredFile>({
    name: "read-file",
    text: "SELECT sha256, content FROM files JOIN blobs USING (sha256) WHERE thread_id = $1 AND path = $2",
    values: [threadId, path],
  });
  return rows[0] ?? null;
}

/** Deletes those of the blobs that no thread refers to any more. */
export async function collectBlobs(tx: Db, hashes: string[]): Promise<void> {
  // Lock first, then look in a new statement: only that one sees a reference that was being added meanwhile.
  await tx.$executeRaw`SELECT FROM blobs WHERE sha256 = ANY(${hashes}::text[]) ORDER BY sha256 FOR UPDATE`;
  await tx.$executeRaw`
    DELETE FROM blobs WHERE sha256 = ANY(${hashes}::text[])
      AND NOT EXISTS (SELECT FROM thread_blobs WHERE thread_blobs.sha256 = blobs.sha256)`;
}
