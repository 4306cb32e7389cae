import { posix } from "node:path";
import { z } from "zod";
import { counted } from "../text/strings";
import { isInside, rootPath } from "../workspace/path";
import { fileDeletion } from "../workspace/workspace";
import { fileTool, normalizePath, pathInput, refusal } from "./file-tool";
import { filesAt, nameSome, notFound } from "./find";
import { refuseClash } from "./room";

export const moveFile = fileTool({
  name: "move_file",
  description:
    "Move or rename a file, or a folder with everything in it. Folders are created as needed. Nothing is " +
    "overwritten unless overwrite is set.",
  effect: "write",
  input: z.strictObject({
    from: pathInput("The file or folder, relative to the workspace."),
    to: z
      .string()
      .describe('Its new path. A file keeps its name if this is an existing folder or ends with "/".')
      .transform((to, context) => ({ path: normalizePath(to, context), endsInSlash: /[/\\]$/.test(to) })),
    overwrite: z.boolean().optional().describe("Replace files that are already at the new path."),
  }),
  async run({ from, to, overwrite = false }, { workspace }) {
    if (from === rootPath) return refusal("Cannot move the root", "The root cannot move. Name a file or folder in it.");
    const files = await workspace.list();
    const sources = filesAt(files, from);
    if (sources.length === 0) return notFound(files, from);

    const isFile = sources[0]?.path === from;
    const intoFolder = isFile && (to.endsInSlash || files.some(({ path }) => isInside(path, to.path)));
    const target = intoFolder ? posix.join(to.path, posix.basename(from)) : to.path;
    if (target === from) return refusal("Already there", `"${from}" is already there. Give a different path.`);

    const moved = sources.map((file) => ({ ...file, path: posix.join(target, file.path.slice(from.length)) }));
    const targets = new Set(moved.map(({ path }) => path));
    const staying = files.filter(({ path }) => path !== from && !isInside(path, from));
    const clash = refuseClash(staying, [...targets]);
    if (clash) return clash;
    const replaced = staying.map(({ path }) => path).filter((path) => targets.has(path));
    if (replaced.length > 0 && !overwrite) {
      const advice = `Nothing was moved, because it would replace ${nameSome(replaced)}. Choose another path, or set overwrite to true.`;
      return refusal("Already exists", advice);
    }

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
