import { createHash } from "node:crypto";
import type { FileWrite } from "@roundtrip/harness";
import { limits } from "../limits";
import { isInside } from "./path";

export interface WorkspaceFile {
  path: string;
  sha256: string;
  bytes: number;
  /** For a file of a mounted folder, in words: which version this is, who made it and when. */
  version?: string;
  changedAt?: Date;
}

/** A person's or a group's folder, as part of a workspace. */
export interface Mount {
  /** The folder's id. */
  folder: string;
  /** The thread has the folder's files as its own, and what it writes there reaches nobody else. */
  isCopy?: boolean;
  /** Inside `mountsFolder`. */
  path: string;
  writable: boolean;
}

/** The folder that a change under this mount goes to, if it goes to one. */
export function folderOf(mount: Mount | undefined): string | undefined {
  return mount?.isCopy ? undefined : mount?.folder;
}

export const mountsFolder = "folders";

export function isMountPath(path: string): boolean {
  return path === mountsFolder || isInside(path, mountsFolder);
}

/**
 * A thread's files, by paths that have passed `parsePath`. A folder exists while a file is in it.
 * Tools only read: they return their changes, which the harness commits together with the result.
 */
export interface Workspace {
  list(): Promise<WorkspaceFile[]>;
  find(path: string): Promise<WorkspaceFile | null>;
  /** The content of that version, even if the file has changed since. */
  read(file: WorkspaceFile): Promise<Uint8Array>;
  /** The same for several, in their order. */
  readAll(files: readonly WorkspaceFile[]): Promise<Uint8Array[]>;
  mounts(): Promise<Mount[]>;
  /** How much more the thread can store. */
  roomBytes(): Promise<number>;
}

/** The workspace as it is at the first look. A change is then made to the very version that it was worked out from. */
export function frozen(workspace: Workspace): Workspace {
  let files: Promise<WorkspaceFile[]> | undefined;
  const list = (): Promise<WorkspaceFile[]> => {
    files ??= workspace.list();
    return files;
  };
  return { ...workspace, list, find: async (path) => (await list()).find((file) => file.path === path) ?? null };
}

/** The workspace as if it held only the files that `shows` picks. */
export function narrowed(workspace: Workspace, shows: (path: string) => boolean): Workspace {
  return {
    ...workspace,
    list: async () => (await workspace.list()).filter(({ path }) => shows(path)),
    find: async (path) => (shows(path) ? workspace.find(path) : null),
  };
}

export function fileWrite(path: string, content: Uint8Array): FileWrite & WorkspaceFile & { content: Uint8Array } {
  return { path, sha256: createHash("sha256").update(content).digest("hex"), bytes: content.byteLength, content };
}

export function fileDeletion(path: string): FileWrite {
  return { path, sha256: null, bytes: 0 };
}

/** In order, and each no larger than `limits.batchBytes` unless one item is. */
export function* inBatches<Item>(items: Iterable<Item>, bytesOf: (item: Item) => number): Generator<Item[]> {
  let batch: Item[] = [];
  let bytes = 0;
  for (const item of items) {
    if (batch.length > 0 && bytes + bytesOf(item) > limits.batchBytes) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(item);
    bytes += bytesOf(item);
  }
  if (batch.length > 0) yield batch;
}
