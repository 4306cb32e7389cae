import type { FileChange } from "@roundtrip/harness";
import { mountsOf } from "../folders/lookup";
import { insertAll } from "../platform/inserting";
import type { Db } from "../platform/service";
import type { Acting } from "../workspace/store";

/**
 * Gives a new thread another's mounts, as copies. Returns the files of those that were live, as they were at the moment
 * `at`, for the new thread to have as its own. The files of those that were copies already are among the other's own.
 */
export async function copyMounts(
  tx: Db,
  from: Acting,
  threadId: string,
  at: Date | null = null,
): Promise<FileChange[]> {
  const live = (await mountsOf(tx, from)).filter(({ isCopy }) => !isCopy);
  const copies = await tx.mount.findMany({ where: { threadId: from.threadId, isCopy: true } });
  const mounts = [...copies, ...live.map(({ folder: folderId, writable }) => ({ folderId, writable }))];
  await tx.mount.createMany({ data: mounts.map((mount) => ({ ...mount, threadId, isCopy: true })) });

  const files: FileChange[] = [];
  for (const mount of live) {
    const rows = await tx.$queryRaw<FileChange[]>`
      SELECT DISTINCT ON (path) path, sha256, bytes FROM folder_versions
      WHERE folder_id = ${mount.folder}::uuid AND saved_at <= coalesce(${at}::timestamptz, 'infinity')
      ORDER BY path, version DESC`;
    for (const file of rows) if (file.sha256) files.push({ ...file, path: `${mount.path}/${file.path}` });
  }
  return files;
}

/** Keeps these contents for the thread, whatever becomes of the thread or the folder that they came from. */
export async function claimBlobs(
  tx: Db,
  threadId: string,
  contents: readonly { sha256: string | null }[],
): Promise<void> {
  const hashes = [...new Set(contents.flatMap(({ sha256 }) => sha256 ?? []))];
  await tx.$executeRaw`
    INSERT INTO thread_blobs (thread_id, sha256, bytes)
    SELECT ${threadId}::uuid, sha256, octet_length(content) FROM blobs WHERE sha256 = ANY(${hashes}::text[])
    ORDER BY sha256 FOR KEY SHARE ON CONFLICT DO NOTHING`;
}

/** Fills a new thread's workspace. Of several changes to one path, the last counts. */
export async function placeFiles(tx: Db, threadId: string, changes: readonly FileChange[]): Promise<void> {
  const changedAt = new Date();
  const latest = [...new Map(changes.map((change) => [change.path, change])).values()];
  await insertAll(
    tx.file,
    latest.flatMap(({ path, sha256, bytes }) => (sha256 ? { threadId, path, sha256, bytes, changedAt } : [])),
  );
}
