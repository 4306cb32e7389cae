import type { ToolContext, ToolOutput } from "@roundtrip/harness";
import { limits } from "../limits";
import { foldersOf, parsePath, rootPath } from "../workspace/path";
import { isMountPath, type WorkspaceFile } from "../workspace/workspace";
import { isSavedResult, resultsFolder } from "./overflow";
import { refusal } from "./refusal";

/** Refuses to put files at `paths`, beside the `existing` ones, if the workspace could not be a tree on a disk. */
export function refuseClash(existing: readonly WorkspaceFile[], paths: readonly string[]): ToolOutput | undefined {
  const files = new Set(existing.map(({ path }) => path));
  const folders = new Set([rootPath, ...existing.flatMap(({ path }) => foldersOf(path))]);
  for (const path of paths) {
    // A move lengthens the paths inside a folder, which nobody has checked yet.
    const parsed = parsePath(path);
    if (!parsed.ok) return refusal("Invalid path", parsed.problem);
    if (isSavedResult(path)) {
      return refusal("Reserved folder", `"${resultsFolder}" is kept for long tool results. Choose another path.`);
    }
    if (folders.has(path)) {
      const advice = `"${path}" is a folder, and a file and a folder cannot share a name. Name a file inside it.`;
      return refusal("That is a folder", advice);
    }
    const blocker = foldersOf(path).find((folder) => files.has(folder));
    if (blocker !== undefined) {
      const advice = `"${blocker}" is a file, and a file and a folder cannot share a name. Choose another folder.`;
      return refusal("A file is in the way", advice);
    }
  }
  return undefined;
}

/** Each mounted folder counts its own files. */
export function refuseCount(existing: readonly WorkspaceFile[], added: readonly string[]): ToolOutput | undefined {
  const isOwn = (path: string): boolean => !isMountPath(path);
  const count = existing.filter(({ path }) => isOwn(path)).length + added.filter(isOwn).length;
  if (count <= limits.filesMax || !added.some(isOwn)) return undefined;
  return refusal("Too many files", `The workspace is at its limit of ${limits.filesMax} files. Delete some first.`);
}

export function refuseSize(bytes: number): ToolOutput | undefined {
  if (bytes <= limits.fileBytesMax) return undefined;
  return refusal("Too large", `The file would be over the limit of ${limits.fileBytesMax} bytes. Split it up.`);
}

/** Nobody could tell what would be lost with a file that they may not read. */
export function refuseUnseen(replaced: readonly string[], reading: ToolContext["reading"]): ToolOutput | undefined {
  if (!replaced.some((path) => reading(path) === "deny")) return undefined;
  return refusal(
    "Path is taken",
    "Nothing was changed: it would replace a file that is not open to you. Choose another path.",
  );
}
