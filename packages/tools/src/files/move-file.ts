import { posix } from "node:path";
import type { FileAccess } from "@roundtrip/harness";
import { z } from "zod";
import { counted } from "../text/strings";
import { isInside, rootPath } from "../workspace/path";
import { fileDeletion, type WorkspaceFile } from "../workspace/workspace";
import { refuseUnread } from "./changes";
import { fileTool, normalizePath, pathInput, readAndWrite } from "./file-tool";
import { filesAt, nameSome, notFound, pathsAt } from "./find";
import { refusal } from "./refusal";
import { refuseClash, refuseCount, refuseUnseen } from "./room";

export const moveFile = fileTool({
  name: "move_file",
  description:
    "Move or rename a file, or a folder with everything in it. Folders are created as needed. Nothing is " +
    "overwritten unless overwrite is set.",
  fileKinds: ["read", "write"],
  input: z.strictObject({
    from: pathInput("The file or folder, relative to the workspace."),
    to: z
      .string()
      .describe('Its new path. A file keeps its name if this is an existing folder or ends with "/".')
      .transform((to, context) => `${normalizePath(to, context)}${/[/\\]$/.test(to) ? "/" : ""}`),
    overwrite: z.boolean().optional().describe("Replace files that are already at the new path."),
  }),
  async touches({ from, to }, workspace) {
    const files = await workspace.list();
    const target = targetOf(files, from, to);
    const sources = pathsAt(files, from);
    const arrivals = sources.map(
      (path): FileAccess => ({ kind: "write", path: rebased(path, from, target), argument: "to" }),
    );
    return [...sources.flatMap((path) => readAndWrite(path, "from")), ...arrivals];
  },
  async run({ from, to, overwrite = false }, context) {
    const { workspace, everything, reading } = context;
    if (from === rootPath) return refusal("Cannot move the root", "The root cannot move. Name a file or folder in it.");
    const [readable, files] = await Promise.all([workspace.list(), everything()]);
    const sources = filesAt(readable, from);
    if (sources.length === 0) return notFound(readable, from);

    const isFile = sources[0]?.path === from;
    const target = targetOf(files, from, to);
    if (target === from) return refusal("Already there", `"${from}" is already there. Give a different path.`);

    const moved = sources.map((file) => ({ ...file, path: rebased(file.path, from, target) }));
    const targets = new Set(moved.map(({ path }) => path));
    const staying = files.filter(({ path }) => path !== from && !isInside(path, from));
    const clash =
      refuseClash(staying, [...targets]) ??
      refuseCount(
        staying.filter(({ path }) => !targets.has(path)),
        [...targets],
      );
    if (clash) return clash;
    const replaced = staying.map(({ path }) => path).filter((path) => targets.has(path));
    const unseen = refuseUnseen(replaced, reading);
    if (unseen) return unseen;
    if (replaced.length > 0 && !overwrite) {
      const advice = `Nothing was moved, because it would replace ${nameSome(replaced)}. Choose another path, or set overwrite to true.`;
      return refusal("Already exists", advice);
    }
    const unread = staying.flatMap((file) => (targets.has(file.path) && refuseUnread(file, context)) || []);
    if (unread[0]) return unread[0];

    // One change a path: a source can also be a target, as when `a/a` moves to `a`.
    const vacated = sources.filter(({ path }) => !targets.has(path));
    const count = counted(sources.length, "file");
    const note = replaced.length > 0 ? ` Replaced ${nameSome(replaced)}.` : "";
    return {
      text: `Moved ${from} to ${target}${isFile ? "" : ` (${count})`}.${note}`,
      summary: `Moved ${count}`,
      changes: [...vacated.map(({ path }) => fileDeletion(path)), ...moved],
    };
  },
});

/** A file that is moved to a folder keeps its name. */
function targetOf(files: readonly WorkspaceFile[], from: string, to: string): string {
  const place = to.replace(/\/$/, "");
  const isFolder = (name: string): boolean => files.some(({ path }) => isInside(path, name));
  return !isFolder(from) && (to !== place || isFolder(place)) ? posix.join(place, posix.basename(from)) : place;
}

function rebased(path: string, from: string, target: string): string {
  return posix.join(target, from === rootPath ? path : path.slice(from.length));
}
