import type { FileChange } from "@roundtrip/harness";
import type { WorkspaceFile } from "@roundtrip/tools";
import { ServiceError } from "../platform/errors";
import type { FolderVersion } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { full, storedBytesMax } from "../workspace/blobs";
import { requireRoom } from "../workspace/room";
import type { Acting } from "../workspace/store";
import { splitMounted } from "./address";
import { mountsOf, noSuchFolder } from "./lookup";

export type DatedFile = WorkspaceFile & { changedAt: Date };

export interface Author {
  personId: string;
  runId?: string;
}

/** By their paths within the folder: all of them, or those at `paths`. */
export async function currentFiles(db: Db, folderId: string, paths?: string[]): Promise<DatedFile[]> {
  const rows = await db.$queryRaw<(Omit<DatedFile, "version"> & Pick<FolderVersion, "version" | "author">)[]>`
    SELECT path, sha256, bytes, version, author, saved_at AS "changedAt" FROM folder_versions
    WHERE folder_id = ${folderId}::uuid AND is_current AND (${!paths} OR path = ANY(${paths ?? []}::text[]))`;
  return rows.map(({ author, version, ...file }) => {
    const time = file.changedAt.toISOString().slice(0, 16).replace("T", " ");
    return { ...file, version: `version ${version}, saved by ${author} at ${time} UTC` };
  });
}

/** Until the transaction ends, nobody else writes to the folder or deletes it. */
export async function lockFolder(tx: Db, folderId: string): Promise<void> {
  const rows = await tx.$queryRaw<unknown[]>`SELECT 1 FROM folders WHERE id = ${folderId}::uuid FOR NO KEY UPDATE`;
  if (rows.length === 0) throw noSuchFolder();
}

/** Throws unless the file is still what its writer took it for. */
export function requireUnchanged(path: string, current: WorkspaceFile | undefined, expected: string | undefined): void {
  if (current?.sha256 === expected) return;
  const now = current?.version ? `, and is now at ${current.version}` : "";
  const fate = !current ? "has been deleted meanwhile" : `has been ${expected ? "changed" : "made"} meanwhile${now}`;
  throw new ServiceError("conflict", `Nothing was changed: "${path}" ${fate}. Look at it again first.`);
}

/** Adds a version for each change. The folder is locked, and the contents are stored. */
export async function addVersions(
  tx: Db,
  folderId: string,
  author: Author,
  changes: readonly FileChange[],
): Promise<void> {
  const holder = { kind: "folder", id: folderId } as const;
  await requireRoom(tx, holder, changes);
  const paths = changes.map(({ path }) => path);
  const given = JSON.stringify(changes);
  await tx.$executeRaw`
    UPDATE folder_versions SET is_current = false
    WHERE folder_id = ${folderId}::uuid AND is_current AND path = ANY(${paths}::text[])`;
  await tx.$executeRaw`
    INSERT INTO folder_versions (folder_id, path, version, sha256, bytes, is_current, author, run_id)
    SELECT ${folderId}::uuid, c.path, 1 + (
        SELECT coalesce(max(version), 0) FROM folder_versions WHERE folder_id = ${folderId}::uuid AND path = c.path),
      c.sha256, c.bytes, c.sha256 IS NOT NULL, users.email, ${author.runId ?? null}::uuid
    FROM users, json_to_recordset(${given}::text::json) AS c (path text, sha256 text, bytes int)
    WHERE users.id = ${author.personId}::uuid`;

  const claimed = await tx.folderBlob.createMany({
    data: contentsIn(changes).map((content) => ({ folderId, ...content })),
    skipDuplicates: true,
  });
  if (claimed.count === 0) return;
  const { _sum } = await tx.folderBlob.aggregate({ where: { folderId }, _sum: { bytes: true } });
  if ((_sum.bytes ?? 0) > storedBytesMax.folder) throw full(holder, storedBytesMax.folder);
}

/**
 * Makes those of a thread's changes that are in mounted folders, or throws the reason why not. The thread gets a claim
 * on both sides of each, so that its history stays whole when the folder goes.
 */
export async function changeMounted(tx: Db, acting: Acting & Author, changes: readonly FileChange[]): Promise<void> {
  const folderIds = [...new Set(changes.flatMap(({ folder }) => folder ?? []))].sort();
  if (folderIds.length === 0) return;
  const mounts = await mountsOf(tx, acting);
  for (const folderId of folderIds) {
    const inFolder = changes.filter(({ folder }) => folder === folderId);
    const mount = mounts.find(({ folder }) => folder === folderId);
    if (!mount?.writable || mount.isCopy) {
      const state = mount ? "is mounted read-only" : "is no longer mounted here, or no longer open to you";
      throw new ServiceError("conflict", `Nothing was changed: the folder of "${inFolder[0]?.path}" ${state}.`);
    }
    await lockFolder(tx, folderId);
    const within = inFolder.map((change) => ({ ...change, path: splitMounted(change.path).within }));
    const files = await currentFiles(
      tx,
      folderId,
      within.map(({ path }) => path),
    );
    const current = new Map(files.map((file) => [file.path, file]));
    for (const { path, before } of within) requireUnchanged(`${mount.path}/${path}`, current.get(path), before?.sha256);
    await addVersions(tx, folderId, acting, within);
  }
  const sides = contentsIn([...changes, ...changes.flatMap(({ before }) => before ?? [])]);
  await tx.threadBlob.createMany({
    data: sides.map((side) => ({ threadId: acting.threadId, ...side })),
    skipDuplicates: true,
  });
}

function contentsIn(files: readonly { sha256: string | null; bytes: number }[]): { sha256: string; bytes: number }[] {
  return files.flatMap(({ sha256, bytes }) => (sha256 === null ? [] : { sha256, bytes }));
}
