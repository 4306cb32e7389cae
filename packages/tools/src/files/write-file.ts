import { posix } from "node:path";
import type { FileAccess, ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import type { Source, Written } from "../documents/jobs";
import { extensionOf, formatByName, isDocumentName } from "../documents/kinds";
import { limits } from "../limits";
import { counted, countLines, withLf } from "../text/strings";
import { fileWrite } from "../workspace/workspace";
import { refuseUnread } from "./changes";
import { type FileToolContext, fileTool, pathInput, refusePlaceholder } from "./file-tool";
import { notAFile } from "./find";
import { refusal } from "./refusal";
import { refuseClash, refuseCount, refuseSize, refuseUnseen } from "./room";
import { loadText } from "./texts";

const Input = z
  .strictObject({
    path: pathInput('The file, relative to the workspace, such as "reports/summary.md".'),
    content: z.string().optional().describe("The whole text of the file: CSV for .xlsx, Markdown for .docx."),
    from: z
      .array(pathInput("A text file of the workspace."))
      .min(1)
      .max(limits.writeSourcesMax)
      .optional()
      .describe(
        "Instead of content, for .xlsx and .docx: files to take it from. Each CSV file becomes a sheet of its name.",
      ),
  })
  .refine(({ content, from }) => (content === undefined) !== (from === undefined), "Give either content or from.");
type Input = z.output<typeof Input>;

export const writeFile = fileTool({
  name: "write_file",
  description:
    "Create a file in the workspace, or replace all of an existing one. Folders are created as needed, and people " +
    "get the file under your answer. Text is saved as UTF-8. A path that ends in .docx makes a Word document from " +
    "Markdown. One that ends in .xlsx makes an Excel workbook from CSV: plain numbers and YYYY-MM-DD dates become " +
    'numbers and dates, formulas stay text, and a line "--- Sheet: Name ---" starts a sheet. Examples: {"path": ' +
    '"totals.xlsx", "content": "Month,Total\\nMarch,84.15"}, {"path": "totals.xlsx", "from": ["totals.csv"]}. To change ' +
    "part of a text file, use edit_file.",
  fileKinds: ["write"],
  input: Input,
  touches: ({ path, from = [] }) => [
    { kind: "write", path },
    ...from.map((source): FileAccess => ({ kind: "read", path: source })),
  ],
  async run(input, context) {
    const { path, content = "" } = input;
    const files = await context.everything();
    const current = files.find((file) => file.path === path);
    const refused =
      refusePlaceholder(content) ??
      refuseClash(files, [path]) ??
      (current
        ? (refuseUnseen([path], context.reading) ?? refuseUnread(current, context))
        : refuseCount(files, [path]));
    if (refused) return refused;

    const made = await make(input, context);
    if ("text" in made) return made;
    const verb = current ? "Replaced" : "Created";
    const detail = isDocumentName(path) && formatByName(path) !== "html" ? `, ${made.summary}` : "";
    return (
      refuseSize(made.content.length) ?? {
        text: `${verb} ${path} (${made.content.length} bytes${detail}).`,
        summary: `${verb}, ${made.summary}`,
        changes: [fileWrite(path, made.content)],
      }
    );
  },
});

async function make({ path, content = "", from }: Input, context: FileToolContext): Promise<Written | ToolOutput> {
  const format = extensionOf(path);
  if (format !== "xlsx" && format !== "docx") {
    const named = formatByName(path);
    // Text under such a name would be a file that nothing can open.
    if (named && named !== "text" && named !== "html") {
      return refusal(
        "Cannot write that format",
        `A .${format} file cannot be written. Write .docx, .xlsx, or text such as .md, .csv, .html or .svg.`,
      );
    }
    if (from) return refusal("Invalid arguments", "from is only for .xlsx and .docx files. Give content instead.");
    return { content: new TextEncoder().encode(content), summary: counted(countLines(withLf(content)), "line") };
  }

  const sources = from ? await load(from, context) : [{ name: "Sheet1", text: content }];
  if (!Array.isArray(sources)) return sources;
  const written = await context.documents.run({ kind: "write", format, sources }, context.signal);
  return "problem" in written ? refusal("Could not be written", `"${path}" ${written.problem}`) : written;
}

async function load(paths: readonly string[], { workspace, signal }: FileToolContext): Promise<Source[] | ToolOutput> {
  const sources: Source[] = [];
  let bytes = 0;
  for (const path of paths) {
    const file = await workspace.find(path);
    if (!file) return notAFile(workspace, path);
    bytes += file.bytes;
    const tooLarge = refuseSize(bytes);
    if (tooLarge) return tooLarge;
    const loaded = await loadText(workspace, file, signal);
    if ("format" in loaded)
      return refusal("Not a text file", `"${path}" is ${loaded.format}. from takes CSV or Markdown files.`);
    sources.push({ name: posix.parse(path).name, text: loaded.text });
  }
  return sources;
}
