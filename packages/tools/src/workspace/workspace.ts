import { createHash } from "node:crypto";
import type { FileWrite } from "@roundtrip/harness";

export interface WorkspaceFile {
  path: string;
  sha256: string;
  bytes: number;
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
}

/** The workspace as if it held only the files that `shows` picks. */
export function narrowed(workspace: Workspace, shows: (path: string) => boolean): Workspace {
  return {
    list: async () => (await workspace.list()).filter(({ path }) => shows(path)),
    find: async (path) => (shows(path) ? workspace.find(path) : null),
    read: (file) => workspace.read(file),
  };
}

export function fileWrite(path: string, content: Uint8Array): FileWrite & WorkspaceFile & { content: Uint8Array } {
  return { path, sha256: createHash("sha256").update(content).digest("hex"), bytes: content.byteLength, content };
}

export function fileDeletion(path: string): FileWrite {
  return { path, sha256: null, bytes: 0 };
}
