import { z } from "zod";
import { limits } from "../limits";
import { counted, countLines, withLf } from "../text/strings";
import { fileWrite } from "../workspace/workspace";
import { fileTool, pathInput, refusal, refusePlaceholder } from "./file-tool";
import { refuseClash, refuseSize, refuseUnseen } from "./room";

export const writeFile = fileTool({
  name: "write_file",
  description:
    "Create a text file in the workspace, or replace all of an existing one. Folders are created as needed, and " +
    "people can download the file. To change part of a file, use edit_file.",
  fileKinds: ["write"],
  input: z.strictObject({
    path: pathInput('The file, relative to the workspace, such as "reports/summary.md".'),
    content: z.string().describe("The whole text of the file. It is saved as UTF-8."),
  }),
  touches: ({ path }) => [{ kind: "write", path }],
  async run({ path, content }, { everything, reading }) {
    const files = await everything();
    const bytes = new TextEncoder().encode(content);
    const refused = refusePlaceholder(content) ?? refuseSize(bytes.byteLength) ?? refuseClash(files, [path]);
    if (refused) return refused;

    const exists = files.some((file) => file.path === path);
    const unseen = refuseUnseen(exists ? [path] : [], reading);
    if (unseen) return unseen;
    if (!exists && files.length >= limits.filesMax) {
      return refusal("Too many files", `The workspace is at its limit of ${limits.filesMax} files. Delete some first.`);
    }
    const verb = exists ? "Replaced" : "Created";
    return {
      text: `${verb} ${path} (${bytes.byteLength} bytes).`,
      summary: `${verb}, ${counted(countLines(withLf(content)), "line")}`,
      changes: [fileWrite(path, bytes)],
    };
  },
});
