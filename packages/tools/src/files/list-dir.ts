import { z } from "zod";
import { counted } from "../text/strings";
import { rootPath } from "../workspace/path";
import { mountsFolder } from "../workspace/workspace";
import { fileTool, folderInput } from "./file-tool";
import { filesAt, notFound } from "./find";

export const listDir = fileTool({
  name: "list_dir",
  description:
    "List the files in a folder of the workspace and in all folders below it, one a line, with full path and size. " +
    "The workspace holds the files that people uploaded to this conversation and the ones you wrote, and under " +
    `"${mountsFolder}" any of their own or their team's folders that are mounted.`,
  fileKinds: ["list"],
  input: z.strictObject({ path: folderInput('The folder, relative to the workspace. "." lists everything.') }),
  touches: ({ path }) => [{ kind: "list", path, argument: "path" }],
  async run({ path }, { workspace }) {
    const all = await workspace.list();
    const files = filesAt(all, path);
    if (files.length === 0) {
      const isMounted = (await workspace.mounts()).some((mount) => mount.path === path);
      if (isMounted) return { text: `The folder "${path}" is empty.`, summary: "No files" };
      return path === rootPath ? { text: "The workspace is empty.", summary: "No files" } : notFound(all, path);
    }
    return {
      text: files.map((file) => `${file.path} (${file.bytes} bytes)`).join("\n"),
      summary: counted(files.length, "file"),
    };
  },
});
