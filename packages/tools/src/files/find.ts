import { posix } from "node:path";
import type { ToolOutput } from "@roundtrip/harness";
import { distance } from "fastest-levenshtein";
import type { Problem } from "../documents/document";
import { limits } from "../limits";
import { foldersOf, isInside, rootPath } from "../workspace/path";
import type { Workspace, WorkspaceFile } from "../workspace/workspace";
import { isSavedResult } from "./overflow";
import { refusal } from "./refusal";

/** The file at `path`, or every file in that folder, in path order. The root leaves out saved results. */
export function filesAt(files: readonly WorkspaceFile[], path: string): WorkspaceFile[] {
  return files
    .filter((file) => (path === rootPath ? !isSavedResult(file.path) : file.path === path || isInside(file.path, path)))
    .sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The paths of `filesAt`, or `path` itself if nothing is there, so that a verdict does not tell whether it exists. */
export function pathsAt(files: readonly WorkspaceFile[], path: string): string[] {
  const found = filesAt(files, path);
  return found.length > 0 ? found.map((file) => file.path) : [path];
}

/** Says why there is no file at `path`. */
export async function notAFile(workspace: Workspace, path: string): Promise<ToolOutput> {
  const files = await workspace.list();
  const isFolder = path === rootPath || files.some((file) => isInside(file.path, path));
  const advice = `"${path}" is a folder. Call list_dir to see the files in it.`;
  return isFolder ? refusal("That is a folder", advice) : notFound(files, path);
}

export function unreadable(path: string, { problem }: Problem): ToolOutput {
  const cause = /^[^.(:]+/.exec(problem.replace(/^is /, ""))?.[0].trim() ?? problem;
  return refusal(`Unreadable: ${cause}`, `"${path}" ${problem}\nDo not guess what it holds: tell the person.`);
}

export function notFound(files: readonly WorkspaceFile[], path: string): ToolOutput {
  const similar = similarPaths(files, path).map((candidate) => `"${candidate}"`);
  const advice =
    similar.length > 0 ? `Did you mean ${similar.join(" or ")}?` : 'Call list_dir with path "." to see what there is.';
  return refusal("Not found", `There is no file or folder "${path}". ${advice}`);
}

/** Files and folders whose own name is nearly the one asked for: another folder, letter case, extension, or a typo. */
function similarPaths(files: readonly WorkspaceFile[], path: string): string[] {
  const stemOf = (name: string): string => posix.parse(name).name.toLowerCase();
  const stem = stemOf(path);
  const typosMax = Math.min(3, Math.floor(stem.length / 3));
  return [...new Set(files.flatMap((file) => [file.path, ...foldersOf(file.path)]))]
    .filter((candidate) => distance(stemOf(candidate), stem) <= typosMax)
    .map((candidate) => ({ candidate, edits: distance(candidate, path) }))
    .sort((a, b) => a.edits - b.edits || (a.candidate < b.candidate ? -1 : 1))
    .slice(0, limits.similarPathsMax)
    .map(({ candidate }) => candidate);
}

/** Names the first few and counts the rest. */
export function nameSome(names: readonly string[]): string {
  const rest = names.length - limits.filesNamedMax;
  return names.slice(0, limits.filesNamedMax).join(", ") + (rest > 0 ? ` and ${rest} more` : "");
}
