import type { FileWrite } from "@roundtrip/harness";
import { parsePath } from "./path";
import { fileWrite, type Workspace, type WorkspaceFile } from "./workspace";

export interface MemoryWorkspace extends Workspace {
  /** Commits the changes that a tool returned. */
  apply(changes: readonly FileWrite[]): void;
}

/** A workspace with no database behind it, for tests and for using the harness as a library. */
export function memoryWorkspace(initial: Record<string, string | Uint8Array> = {}): MemoryWorkspace {
  const files = new Map<string, WorkspaceFile>();
  const blobs = new Map<string, Uint8Array>();

  function apply(changes: readonly FileWrite[]): void {
    for (const { path, sha256, bytes, content } of changes) {
      if (sha256 === null) files.delete(path);
      else files.set(path, { path, sha256, bytes });
      if (sha256 !== null && content) blobs.set(sha256, content);
    }
  }

  async function read({ path, sha256 }: WorkspaceFile): Promise<Uint8Array> {
    const content = blobs.get(sha256);
    if (!content) throw new Error(`The content of "${path}" was never saved.`);
    return content;
  }

  for (const [name, content] of Object.entries(initial)) {
    const parsed = parsePath(name);
    if (!parsed.ok) throw new Error(parsed.problem);
    apply([fileWrite(parsed.path, typeof content === "string" ? new TextEncoder().encode(content) : content)]);
  }

  return {
    apply,
    async list() {
      return [...files.values()];
    },
    async find(path) {
      return files.get(path) ?? null;
    },
    read,
    readAll: (wanted) => Promise.all(wanted.map(read)),
    mounts: async () => [],
    roomBytes: async () => Number.POSITIVE_INFINITY,
  };
}
