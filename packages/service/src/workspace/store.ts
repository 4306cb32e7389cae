import { isInside, isMountPath, type Workspace, type WorkspaceFile } from "@roundtrip/tools";
import type pg from "pg";
import { mountsOf, type PlacedMount } from "../folders/lookup";
import { currentFiles, type DatedFile } from "../folders/versions";
import { batched } from "../platform/batching";
import { storable } from "../platform/packing";
import type { Db, Service } from "../platform/service";
import { readBlobs, readStored, storedBytesMax } from "./blobs";

/** A workspace is a thread's own files and those of its mounted folders that are open to the person who acts. */
export interface Acting {
  threadId: string;
  personId: string;
}

/** The tools' view of it. Each look sees the mounts and the person's access as they are by then. */
export function threadWorkspace(service: Service, acting: Acting): Workspace {
  const { db } = service;
  return {
    list: () => workspaceFiles(db, acting),
    find: async (path) =>
      isMountPath(path)
        ? ((await workspaceFiles(db, acting, [path]))[0] ?? null)
        : findOwn(service.stepPool, { threadId: acting.threadId, path }),
    read: (file: WorkspaceFile) => readStored(service, file),
    readAll: (files) => readBlobs(service, files),
    mounts: () => mountsOf(db, acting),
    async roomBytes() {
      const { _sum } = await db.threadBlob.aggregate({ where: { threadId: acting.threadId }, _sum: { bytes: true } });
      return storedBytesMax.thread - (_sum.bytes ?? 0);
    },
  };
}

const findOwn = batched(async (pool: pg.Pool, places: { threadId: string; path: string }[]) => {
  const { rows } = await pool.query<DatedFile & { n: number }>({
    name: "find-files",
    text: `SELECT n::int, path, sha256, bytes, changed_at AS "changedAt"
           FROM unnest($1::uuid[], $2::text[]) WITH ORDINALITY AS place (thread_id, path, n) JOIN files USING (thread_id, path)`,
    values: [places.map(({ threadId }) => threadId), places.map(({ path }) => storable(path))],
  });
  const found = new Map(rows.map(({ n, ...file }) => [n - 1, file]));
  return places.map((_, index) => found.get(index) ?? null);
});

/** All of them, or those at `paths`. */
export async function workspaceFiles(db: Db, acting: Acting, paths?: string[]): Promise<DatedFile[]> {
  const [own, mounts] = await Promise.all([
    db.file.findMany({ where: { threadId: acting.threadId, path: paths && { in: paths } }, omit: { threadId: true } }),
    !paths || paths.some(isMountPath) ? mountsOf(db, acting) : [],
  ]);
  // A copy of a folder is open to the same people as the folder.
  const isOpen = ({ path }: DatedFile): boolean =>
    !isMountPath(path) || mounts.some((mount) => mount.isCopy && isInside(path, mount.path));
  const live = await Promise.all(mounts.filter(({ isCopy }) => !isCopy).map((mount) => mountedFiles(db, mount, paths)));
  return [...own.filter(isOpen), ...live.flat()];
}

async function mountedFiles(db: Db, mount: PlacedMount, paths?: string[]): Promise<DatedFile[]> {
  const within = paths?.filter((path) => isInside(path, mount.path)).map((path) => path.slice(mount.path.length + 1));
  const files = await currentFiles(db, mount.folder, within);
  return files.map((file) => ({ ...file, path: `${mount.path}/${file.path}` }));
}
