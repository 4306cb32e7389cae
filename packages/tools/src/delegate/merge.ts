import { posix } from "node:path";
import type { FileChange } from "@roundtrip/harness";
import { isSavedResult, resultsFolder } from "../files/overflow";
import { refuseClash, refuseCount } from "../files/room";
import { isInside } from "../workspace/path";
import { folderOf, isMountPath, type Mount, type WorkspaceFile } from "../workspace/workspace";

export interface Merged {
  taken: string[];
  /** `savedAs` holds the subagent's version. A deletion has none. */
  conflicts: { path: string; savedAs?: string }[];
}

/** Takes subagents' changes into their parent's workspace, one subagent after the other. */
export class Merge {
  private readonly files: Map<string, WorkspaceFile>;
  private readonly made = new Map<string, FileChange>();

  constructor(
    files: readonly WorkspaceFile[],
    private readonly mounts: readonly Mount[],
  ) {
    this.files = new Map(files.map((file) => [file.path, file]));
  }

  get changes(): FileChange[] {
    return [...this.made.values()];
  }

  /** A change is taken only if the file is still as the subagent found it. Deletions go first, as they free names. */
  add(changes: readonly FileChange[]): Merged {
    const merged: Merged = { taken: [], conflicts: [] };
    const own = changes.filter(({ path }) => !isSavedResult(path));
    for (const change of own.toSorted((a, b) => Number(a.sha256 !== null) - Number(b.sha256 !== null))) {
      const { path, sha256, bytes, before } = change;
      const current = this.files.get(path)?.sha256;
      if (current === (sha256 ?? undefined)) continue;
      if (current === before?.sha256 && !this.made.has(path) && this.hasPlaceFor(change)) {
        this.make(change);
        merged.taken.push(path);
      } else if (sha256) {
        const savedAs = `${resultsFolder}/${sha256.slice(0, 8)}-${posix.basename(path)}`;
        this.make({ path: savedAs, sha256, bytes });
        merged.conflicts.push({ path, savedAs });
      } else merged.conflicts.push({ path });
    }
    return merged;
  }

  private hasPlaceFor({ path, sha256 }: FileChange): boolean {
    if (isMountPath(path) && !this.mountOf(path)?.writable) return false;
    if (sha256 === null || this.files.has(path)) return true;
    const files = [...this.files.values()];
    return !refuseClash(files, [path]) && !refuseCount(files, [path]);
  }

  private make({ path, sha256, bytes }: FileChange): void {
    const current = this.files.get(path);
    if (current?.sha256 === sha256) return;
    const before = current && { sha256: current.sha256, bytes: current.bytes };
    this.made.set(path, { path, sha256, bytes, before, folder: folderOf(this.mountOf(path)) });
    if (sha256) this.files.set(path, { path, sha256, bytes });
    else this.files.delete(path);
  }

  private mountOf(path: string): Mount | undefined {
    return this.mounts.find((mount) => isInside(path, mount.path));
  }
}
