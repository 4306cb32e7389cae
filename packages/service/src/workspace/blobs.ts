import { once } from "node:events";
import { inBatches, workspaceLimits } from "@roundtrip/tools";
import { LRUCache } from "lru-cache";
import pg, { type Pool, type PoolClient } from "pg";
import { limits } from "../limits";
import { batched } from "../platform/batching";
import { ServiceError } from "../platform/errors";
import type { Db, Service } from "../platform/service";

// File contents go through `pg` itself: Prisma would carry each one through JSON and base64.

/** Whose claim keeps a blob from being collected. */
export interface Holder {
  kind: "thread" | "folder";
  id: string;
}

/** By their hashes. */
export type Contents = ReadonlyMap<string, Uint8Array>;

export const storedBytesMax = { thread: workspaceLimits.storedBytesMax, folder: limits.folderBytesMax };

/** Saves contents and the holder's claim on them together, so that they are never there to be collected. */
export async function saveBlobs(
  { pool }: Service,
  holder: Holder,
  contents: Contents,
  bytesMax: number = storedBytesMax[holder.kind],
): Promise<void> {
  const client = await pool.connect();
  let committed = false;
  try {
    await client.query("BEGIN");
    // A holder's uploads take turns, or several could each fit into the same room.
    await client.query("SELECT pg_advisory_xact_lock(hashtextextended($1, 0))", [`uploads/${holder.id}`]);
    if ((await addedUpBytes(client, holder, contents)) > bytesMax) throw full(holder, bytesMax);
    await insertBlobs(client, holder, contents);
    await client.query("COMMIT");
    committed = true;
  } finally {
    // Closing the connection rolls back.
    client.release(!committed);
  }
}

/** What the holder would store with these contents, or 0 if it has them already. */
async function addedUpBytes(client: PoolClient, { kind, id }: Holder, contents: Contents): Promise<number> {
  const { rows } = await client.query<{ stored: number | null; held: string[] | null }>(
    `SELECT sum(bytes)::float8 AS stored, array_agg(sha256) FILTER (WHERE sha256 = ANY($2)) AS held
     FROM ${kind}_blobs WHERE ${kind}_id = $1`,
    [id, [...contents.keys()]],
  );
  const held = new Set(rows[0]?.held);
  const added = [...contents].filter(([sha256]) => !held.has(sha256));
  return added.length === 0 ? 0 : added.reduce((sum, [, content]) => sum + content.length, rows[0]?.stored ?? 0);
}

export function full({ kind }: Holder, bytesMax: number): ServiceError {
  const [place, advice] = kind === "thread" ? ["workspace", "Start another thread"] : ["folder", "Make another folder"];
  return new ServiceError(
    "too_large",
    `A ${place} can store ${bytesMax / 2 ** 30} GB, and this file does not fit. Replaced and deleted files ` +
      `count too, because the ${kind}'s history keeps them. ${advice}.`,
  );
}

/** Does nothing for a holder that is gone. */
export async function insertBlobs(client: Pool | PoolClient, { kind, id }: Holder, contents: Contents): Promise<void> {
  // In order, so that two savers of the same contents cannot each wait for the other.
  const sorted = [...contents].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const batch of inBatches(sorted, ([, content]) => content.length)) {
    // One run of bytes and where to cut it, because an array of them would travel as hex text.
    const sizes = batch.map(([, content]) => content.length);
    const joined = batch.length === 1 ? batch[0]?.[1] : Buffer.concat(batch.map(([, content]) => content));
    await client.query(
      `WITH holder AS (SELECT id FROM ${kind}s WHERE id = $1 FOR KEY SHARE),
       given AS (
         SELECT id, sha256, bytes, (sum(bytes) OVER (ORDER BY n) - bytes + 1)::int AS start
         FROM holder, unnest($2::text[], $3::int[]) WITH ORDINALITY AS g (sha256, bytes, n)),
       blob AS (
         INSERT INTO blobs (sha256, content) SELECT sha256, substring($4::bytea FROM start FOR bytes) FROM given
         ON CONFLICT (sha256) DO UPDATE SET content = excluded.content WHERE false)
       INSERT INTO ${kind}_blobs (${kind}_id, sha256, bytes) SELECT id, sha256, bytes FROM given ON CONFLICT DO NOTHING`,
      [id, batch.map(([sha256]) => sha256), sizes, joined],
    );
  }
}

/**
 * Comes as one row for each slice, which is put in its place at once, so that the content is in memory only once. It is
 * one statement, and `|| ''` unpacks the content once, because Postgres would otherwise decompress from the start for
 * every slice.
 */
export async function readBlob({ pool }: Service, sha256: string): Promise<Uint8Array> {
  const query = new pg.Query<{ bytes: number; start: number; slice: string }>({
    name: "read-blob",
    text: `SELECT octet_length(content) AS bytes, start, encode(substring(content FROM start + 1 FOR $2), 'base64') AS slice
           FROM (SELECT content || ''::bytea AS content FROM blobs WHERE sha256 = $1 OFFSET 0) AS whole,
                generate_series(0, octet_length(content), $2) AS start`,
    values: [sha256, limits.blobSliceBytes],
  });
  let content: Buffer | undefined;
  query.on("row", ({ bytes, start, slice }) => {
    content ??= Buffer.alloc(bytes);
    content.write(slice, start, "base64");
  });
  const client = await pool.connect();
  await once(client.query(query), "end").then(
    () => client.release(),
    (error: Error) => {
      client.release(error);
      throw error;
    },
  );
  if (!content) throw gone();
  return content;
}

function gone(): ServiceError {
  return new ServiceError("not_found", "The file is gone, because its thread or folder was deleted.");
}

/** Like `readBlob`, for a content whose size is known. Small ones share a statement with those of other runs. */
export async function readStored(service: Service, file: { sha256: string; bytes: number }): Promise<Uint8Array> {
  if (file.bytes > limits.batchedBlobBytesMax) return readBlob(service, file.sha256);
  const content = await readSmall(service.stepPool, file.sha256);
  if (content === undefined) throw gone();
  return Buffer.from(content, "base64");
}

const readSmall = batched(async (pool: Pool, hashes: string[]) => {
  const { rows } = await pool.query<{ sha256: string; content: string }>({
    name: "read-blobs",
    text: "SELECT sha256, encode(content, 'base64') AS content FROM blobs WHERE sha256 = ANY ($1::text[])",
    values: [hashes],
  });
  return hashes.map((hash) => rows.find(({ sha256 }) => sha256 === hash)?.content);
});

// Each command gets a fresh copy of its workspace, and so asks for the same small files again and again.
const recent = new LRUCache<string, Uint8Array>({
  maxSize: limits.blobCacheBytesMax,
  sizeCalculation: (content) => content.length + limits.blobCacheEntryBytes,
  ttl: workspaceLimits.cachedIdleMs,
  ttlAutopurge: true,
});

/** In the order of `files`. Small ones come in one query, so pass no more than fits in memory. */
export async function readBlobs(
  service: Service,
  files: readonly { sha256: string; bytes: number }[],
): Promise<Uint8Array[]> {
  const missing = files.filter(({ sha256, bytes }) => bytes <= workspaceLimits.sliceBytes && !recent.has(sha256));
  if (missing.length > 0) {
    const sql = "SELECT sha256, content FROM blobs WHERE sha256 = ANY($1)";
    const { rows } = await service.pool.query<{ sha256: string; content: Buffer }>(sql, [
      missing.map(({ sha256 }) => sha256),
    ]);
    for (const { sha256, content } of rows) recent.set(sha256, content);
  }
  return Promise.all(files.map(({ sha256 }) => recent.get(sha256) ?? readBlob(service, sha256)));
}

/** Deletes those of the blobs that no thread or folder refers to any more. */
export async function collectBlobs(tx: Db, hashes: string[]): Promise<void> {
  // Lock first, then look in a new statement: only that one sees a reference that was being added meanwhile.
  await tx.$executeRaw`SELECT FROM blobs WHERE sha256 = ANY(${hashes}::text[]) ORDER BY sha256 FOR UPDATE`;
  await tx.$executeRaw`
    DELETE FROM blobs WHERE sha256 = ANY(${hashes}::text[])
      AND NOT EXISTS (SELECT FROM thread_blobs WHERE thread_blobs.sha256 = blobs.sha256)
      AND NOT EXISTS (SELECT FROM folder_blobs WHERE folder_blobs.sha256 = blobs.sha256)`;
}
