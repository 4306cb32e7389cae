import { z } from "zod";
import { counted } from "../text/strings";
import { rootPath } from "../workspace/path";
import { fileDeletion } from "../workspace/workspace";
import { fileTool, pathInput, readAndWrite } from "./file-tool";
import { filesAt, nameSome, notFound, pathsAt } from "./find";
import { refusal } from "./refusal";

export const deleteFile = fileTool({
  name: "delete_file",
  description: "Delete a file from the workspace, or a folder with everything in it.",
  fileKinds: ["read", "write"],
  input: z.strictObject({ path: pathInput("The file or folder, relative to the workspace. No wildcards.") }),
  touches: async ({ path }, workspace) =>
    pathsAt(await workspace.list(), path).flatMap((file) => readAndWrite(file, "path")),
  async run({ path }, { workspace }) {
    // An empty path also means the root, and a slip like that must not cost every file.
    if (path === rootPath) {
      return refusal("Cannot delete the root", "The root cannot be deleted. Name a file or folder in it.");
    }
    const files = await workspace.list();
    const paths = filesAt(files, path).map((file) => file.path);
    if (paths.length === 0) return notFound(files, path);
    return {
      text: `Deleted ${nameSome(paths)}.`,
      summary: `Deleted ${counted(paths.length, "file")}`,
      changes: paths.map(fileDeletion),
    };
  },
});
