import type { FileChange } from "@roundtrip/harness";
import {
  folderOf,
  isInside,
  isMountPath,
  isSavedResult,
  mountsFolder,
  parsePath,
  resultsFolder,
  type WorkspaceFile,
} from "@roundtrip/tools";
import { z } from "zod";
import { mountPathOf } from "../folders/address";
import { mountsOf, visibleFolder } from "../folders/lookup";
import {
  addVersions,
  changeMounted,
  currentFiles,
  type DatedFile,
  lockFolder,
  requireUnchanged,
} from "../folders/versions";
import { postTo } from "../journal/post";
import { ServiceError } from "../platform/errors";
import type { Caller } from "../platform/operation";
import { mayRead } from "../rules/policy";
import { auditDisclosure, type VisibleThread, visibleThread } from "../threads/lookup";
import { type Holder, saveBlobs } from "./blobs";
import { requireRoom } from "./room";
import { workspaceFiles } from "./store";

export const FilePath = z.string().transform((input, context) => {
  const parsed = parsePath(input);
  if (parsed.ok && parsed.path !== "." && !/[\\/]$/.test(input)) return parsed.path;
  context.addIssue(parsed.ok ? "The path must name a file, not a folder." : parsed.problem);
  return z.NEVER;
});

export const VersionNumber = z.int32("A version is a whole number, from 1.").min(1);

export const PlaceRef = z.object({ threadId: z.string().optional(), folderId: z.string().optional() });
export const FileRef = PlaceRef.extend({ path: FilePath });
export const StoredRef = FileRef.extend({
  version: VersionNumber.optional().describe("Of a folder's file. By default the newest."),
});

/** A change that a person makes. Without `content`, it must be stored already. */
export interface Write extends Pick<FileChange, "path" | "sha256" | "bytes"> {
  content?: Uint8Array;
  /** The content that it means to replace, or null for none. If the file is otherwise by now, nothing is changed. */
  replaces?: string | null;
}

/** Where a person keeps files by hand, as they may see it: a thread's workspace, or a folder. */
export interface Place {
  name: string;
  mayRead(path: string): boolean;
  /** All of them, or those at `paths`, whether or not they may be read. */
  files(paths?: string[]): Promise<DatedFile[]>;
  version(path: string, version: number): Promise<WorkspaceFile | undefined>;
  /** All or nothing. `undoes` is the run whose changes these take back. */
  change(writes: readonly Write[], undoes?: string): Promise<void>;
  auditDownload(what: object): Promise<void>;
}

export async function openPlace(
  caller: Caller,
  { threadId, folderId }: z.output<typeof PlaceRef>,
  need: "read" | "join",
): Promise<Place> {
  if (threadId !== undefined && folderId === undefined)
    return threadPlace(caller, await visibleThread(caller, threadId, need));
  if (folderId !== undefined && threadId === undefined) return folderPlace(caller, folderId);
  throw new ServiceError("invalid_input", "Name either a thread or a folder.");
}

export interface ThreadPlace extends Place {
  /** The folders' ids. */
  mounted(): Promise<string[]>;
}

export async function threadPlace(caller: Caller, thread: VisibleThread): Promise<ThreadPlace> {
  const { service, person } = caller;
  const acting = { threadId: thread.id, personId: person.id };
  const holder = { kind: "thread", id: thread.id } as const;
  const isReadable = await mayRead(service, person, thread.agent.name);

  async function change(writes: readonly Write[], undoes?: string): Promise<void> {
    const mounts = writes.some(({ path }) => isMountPath(path)) ? await mountsOf(service.db, acting) : [];
    const placed = writes.map((write) => {
      const mount = mounts.find(({ path }) => isInside(write.path, path));
      requireWritable(write, mount);
      if (mount && !isReadable(write.path)) throw unreadable(write.path);
      return { ...write, folder: folderOf(mount) };
    });
    const own = placed.filter(({ folder }) => !folder);
    // The contents are saved before the journal is locked, as that can take seconds. So look first, and again under the lock.
    await requireRoom(service.db, holder, own);
    await saveContents(caller, holder, writes);
    await postTo(service, thread.id, async (tx, post) => {
      const changes = asChanges(
        placed,
        await workspaceFiles(
          tx,
          acting,
          writes.map(({ path }) => path),
        ),
      );
      await requireRoom(tx, holder, own);
      await changeMounted(tx, acting, changes);
      // Written at once, so that they can be read back while their event still waits in the inbox.
      await tx.file.deleteMany({ where: { threadId: thread.id, path: { in: own.map(({ path }) => path) } } });
      const rows = own.flatMap(({ path, sha256, bytes }) => (sha256 ? { path, sha256, bytes } : []));
      await tx.file.createMany({ data: rows.map((row) => ({ ...row, threadId: thread.id, changedAt: new Date() })) });
      post({ type: "files.changed", runId: null, person: person.id, undoes, changes });
    });
  }

  return {
    name: thread.title ?? "Files",
    mayRead: isReadable,
    files: (paths) => workspaceFiles(service.db, acting, paths),
    version: async () => undefined,
    mounted: async () => (await mountsOf(service.db, acting)).map(({ folder }) => folder),
    change: (writes, undoes) => service.inTurn(`uploads/${thread.id}`, () => change(writes, undoes)),
    auditDownload: (what) => auditDisclosure(caller, thread, "file.downloaded", what),
  };
}

function requireWritable({ path, sha256 }: Write, mount?: { path: string; writable: boolean }): void {
  if (isSavedResult(path) && sha256) {
    throw new ServiceError("invalid_input", `"${resultsFolder}" is kept for long tool results. Choose another path.`);
  }
  if (!isMountPath(path) || mount?.writable) return;
  if (mount) throw new ServiceError("forbidden", `"${mount.path}" is mounted read-only in this thread.`);
  const problem = `"${mountsFolder}" is kept for mounted folders, and "${path}" is in none that is open to you.`;
  throw new ServiceError("invalid_input", `${problem} Choose another path.`);
}

async function folderPlace(caller: Caller, id: string): Promise<Place> {
  const { service, person } = caller;
  const { db } = service;
  const folder = await visibleFolder(caller, id);
  const holder = { kind: "folder", id: folder.id } as const;
  const isReadable = await mayRead(service, person, null);
  const mounted = (path: string): string => `${mountPathOf(folder)}/${path}`;

  async function change(writes: readonly Write[]): Promise<void> {
    for (const { path } of writes) {
      const parsed = parsePath(mounted(path));
      if (!parsed.ok)
        throw new ServiceError("invalid_input", `With the folder's own, the path is too long. ${parsed.problem}`);
      if (!isReadable(mounted(path))) throw unreadable(path);
    }
    await requireRoom(db, holder, writes);
    await saveContents(caller, holder, writes);
    await db.$transaction(async (tx) => {
      await lockFolder(tx, folder.id);
      const changes = asChanges(
        writes,
        await currentFiles(
          tx,
          folder.id,
          writes.map(({ path }) => path),
        ),
      );
      // Dropping the same files in again makes no new versions.
      const real = changes.filter(({ sha256, before }) => sha256 !== before?.sha256);
      await addVersions(tx, folder.id, { personId: person.id }, real);
    });
  }

  return {
    name: folder.address.slice(folder.address.indexOf("/") + 1),
    mayRead: (path) => isReadable(mounted(path)),
    files: (paths) => currentFiles(db, folder.id, paths),
    async version(path, version) {
      const row = await db.folderVersion.findFirst({ where: { folderId: folder.id, path, version } });
      return row?.sha256 ? { path, sha256: row.sha256, bytes: row.bytes } : undefined;
    },
    change: (writes) => service.inTurn(`uploads/${folder.id}`, () => change(writes)),
    auditDownload: async () => {},
  };
}

async function saveContents({ service }: Caller, holder: Holder, writes: readonly Write[]): Promise<void> {
  const contents = new Map(writes.flatMap(({ sha256, content }) => (sha256 && content ? [[sha256, content]] : [])));
  if (contents.size > 0) await saveBlobs(service, holder, contents);
}

function asChanges(writes: readonly (Write & { folder?: string })[], files: readonly WorkspaceFile[]): FileChange[] {
  const byPath = new Map(files.map((file) => [file.path, file]));
  return writes.map(({ path, sha256, bytes, folder, replaces }) => {
    const current = byPath.get(path);
    if (replaces !== undefined) requireUnchanged(path, current, replaces ?? undefined);
    if (!sha256 && !current) throw noSuchFile(path);
    return { path, sha256, bytes, folder, before: current && { sha256: current.sha256, bytes: current.bytes } };
  });
}

export async function storedFile(place: Place, { path, version }: z.output<typeof StoredRef>): Promise<WorkspaceFile> {
  if (!place.mayRead(path)) throw unreadable(path);
  const file = version === undefined ? (await place.files([path]))[0] : await place.version(path, version);
  if (file) return file;
  throw version === undefined
    ? noSuchFile(path)
    : new ServiceError("not_found", `There is no version ${version} of "${path}".`);
}

/** The answer is the same whether or not the file exists. */
export function unreadable(path: string): ServiceError {
  return new ServiceError("not_found", `The rules do not let you read "${path}". Ask an admin if you need to.`);
}

function noSuchFile(path: string): ServiceError {
  return new ServiceError("not_found", `There is no file "${path}" here.`);
}
