import { posix } from "node:path";
import { limits } from "../limits";

export const rootPath = ".";

export type ParsedPath = { ok: true; path: string } | { ok: false; problem: string };

const absolute = /^(?:\/|[A-Za-z]:\/)/;
// The two separators would break a listing's line as a newline does.
const controlCharacter = /[\p{Cc}\u2028\u2029]/u;

/** Gives each place in the workspace one spelling, so that what a rule judges is what a tool touches. */
export function parsePath(input: string): ParsedPath {
  if (!input.isWellFormed()) return refuse("The path holds half of a Unicode character.");
  if (controlCharacter.test(input)) return refuse("The path holds a control character, such as a line break or a tab.");

  const normalized = posix.normalize(input.normalize("NFC").replaceAll("\\", "/"));
  const path = normalized.replace(/\/$/, "");
  if (Buffer.byteLength(path) > limits.pathBytesMax) {
    return refuse(`The path is longer than ${limits.pathBytesMax} bytes. Use shorter names or fewer folders.`);
  }
  if (absolute.test(normalized)) {
    return refuse('The path is absolute. Give it relative to the workspace, such as "notes/plan.md"; the root is ".".');
  }
  if (path === ".." || path.startsWith("../")) {
    return refuse('The path leaves the workspace. Give one inside it, such as "notes/plan.md"; the root is ".".');
  }
  return { ok: true, path };
}

function refuse(problem: string): ParsedPath {
  return { ok: false, problem };
}

/** By whole segments: `reports-old/x` is not inside `reports`. */
export function isInside(path: string, folder: string): boolean {
  return folder === rootPath || path.startsWith(`${folder}/`);
}

/** The folders that hold a path, outermost first and without the root. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
