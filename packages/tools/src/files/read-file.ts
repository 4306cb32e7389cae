import { harnessLimits, type ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { mislabelOf } from "../documents/kinds";
import { limits } from "../limits";
import { counted } from "../text/strings";
import { rootPath } from "../workspace/path";
import type { WorkspaceFile } from "../workspace/workspace";
import { type FileToolContext, fileTool, pathInput } from "./file-tool";
import { nameSome, notAFile, unreadable } from "./find";
import { isSavedResult } from "./overflow";
import { startOfLine, textFrom } from "./paging";
import { cannotSee, withPictures } from "./pictures";
import { refusal } from "./refusal";
import type { VisibleText } from "./texts";

const Input = z.strictObject({
  path: pathInput('The file, relative to the workspace, such as "notes/plan.md".'),
  offset: z.int().min(0).optional().describe("How many characters to skip. Overrides line, page and sheet."),
  line: z.int().min(1).optional().describe("The line to start at, counted from 1 as search_files does."),
  page: z.int().min(1).optional().describe("The page of a PDF, or the slide, to start at."),
  sheet: z.string().optional().describe("The sheet of a workbook, or the file in a ZIP archive, to start at."),
  picture: z.boolean().optional().describe("Show that one page of a PDF as a picture, for its charts or its layout."),
  source: z.boolean().optional().describe("Give a web page's HTML instead of its text."),
});
type Input = z.output<typeof Input>;

export const readFile = fileTool({
  name: "read_file",
  description:
    "Read a file of the workspace. Text and CSV come as they are, in any common encoding, without line numbers. A PDF " +
    "comes by page, XLSX as CSV for each sheet with values as Excel shows them, DOCX and HTML as Markdown, PPTX by " +
    "slide, and a ZIP archive file by file. Images and scanned pages come as pictures. A call returns at most " +
    `${harnessLimits.resultCharsMax} characters or ${limits.picturesPerReadMax} pictures; a result that was cut says so at its ` +
    'end and gives the offset to go on from. Examples: {"path": "report.pdf", "page": 12}, {"path": "ledger.xlsx", ' +
    '"sheet": "March"}. To find something in a large file or in many, use search_files first.',
  fileKinds: ["read"],
  input: Input,
  // Paging through a long result needs leave to read some files, whichever they are.
  touches: ({ path }) => [isSavedResult(path) ? { kind: "list", path: rootPath } : { kind: "read", path }],
  async run(input, context) {
    const file = await context.workspace.find(input.path);
    if (!file) return notAFile(context.workspace, input.path);
    const output = await read(file, input, context);
    return file.version ? { ...output, saw: [{ path: file.path, sha256: file.sha256 }] } : output;
  },
});

async function read(file: WorkspaceFile, input: Input, context: FileToolContext): Promise<ToolOutput> {
  const { path, page = 1 } = input;
  const whole = await context.texts.visible(file, context, input.source);
  if (whole.kind === "unreadable") return unreadable(path, whole);
  if (whole.kind === "picture") {
    const text = [`"${path}" is this picture.`, mislabelOf(path, "picture")].filter(Boolean).join(" ");
    return withPictures({ text, summary: "Picture" }, { file, pages: [page] }, context);
  }
  if (input.picture) {
    if (whole.format !== "pdf")
      return refusal("Not a PDF", "Only a PDF's pages can be shown as pictures. Leave out picture.");
    const output = { text: `This is page ${page} of ${whole.parts.length}.`, summary: `Picture of page ${page}` };
    return withPictures(output, { file, pages: [page] }, context);
  }
  if (whole.chars === 0) return { text: `The file "${path}" is empty.`, summary: "Empty file", isEmpty: true };

  const from = startOf(whole, input);
  return typeof from === "number" ? readText(file, whole, from, context) : from;
}

function startOf(whole: VisibleText, { path, offset, line, page, sheet }: Input): number | ToolOutput {
  const { parts } = whole;
  if (offset) return offset;
  if (line !== undefined || (!sheet && (page ?? 1) === 1)) return startOfLine(whole, line ?? 1);
  const keyOf = (name: string): string => name.normalize("NFC").trim().toLowerCase();
  const part = sheet ? parts.find(({ name }) => keyOf(name) === keyOf(sheet)) : parts[(page ?? 1) - 1];
  return (
    part?.offset ??
    refusal("No such part", `"${path}" has ${contentsOf(whole)}. Choose among those, or use line or offset.`)
  );
}

async function readText(
  file: WorkspaceFile,
  whole: VisibleText,
  from: number,
  context: FileToolContext,
): Promise<ToolOutput> {
  const { start, text: most } = textFrom(whole, from);
  if (start >= whole.chars) {
    return refusal(
      "Past the end",
      `That is past the end: "${file.path}" has ${whole.chars} characters in ${counted(whole.lines, "line")}.`,
    );
  }
  const scans = whole.parts.filter(({ isScan, offset }) => isScan && offset >= start && offset < start + most.length);
  const shown = context.vision === false ? [] : scans.slice(0, limits.picturesPerReadMax);
  const firstUnshown = shown.length > 0 ? scans[shown.length] : undefined;
  const text = firstUnshown ? most.slice(0, firstUnshown.offset - start) : most;
  const isWhole = text.length === whole.chars;

  const remarks = [
    mislabelOf(file.path, whole.format),
    !isWhole && whole.parts.length > 1 && `It has ${contentsOf(whole)}.`,
    shown.length > 0 && `The pictures after the text are its pages ${shown.map(({ name }) => name).join(", ")}.`,
    scans.length > 0 && shown.length === 0 && `It has scanned pages. ${cannotSee}`,
  ].filter(Boolean);
  const preface = remarks.length > 0 ? `[${remarks.join(" ")}]\n` : "";
  // A legacy encoding is a guess, and a short file can mislead it, so people get to see which one was made.
  const guess = !whole.encoding || /^utf/i.test(whole.encoding.name) ? "" : `, read as ${whole.encoding.name}`;
  const output: ToolOutput = {
    text: preface + text,
    summary: `${isWhole ? "" : "Part of "}${sizeOf(whole)}${guess}`,
    paging: {
      totalChars: preface.length + whole.chars - start,
      advice: (keptChars) =>
        `Call read_file with offset ${start + Math.max(0, keptChars - preface.length)} for the rest.`,
    },
  };
  return shown.length > 0
    ? withPictures(output, { file, pages: shown.map(({ name }) => Number(name)) }, context)
    : output;
}

function sizeOf({ parts, lines }: VisibleText): string {
  const kind = parts[0]?.kind ?? "body";
  return kind === "body" ? counted(lines, "line") : counted(parts.length, kind);
}

function contentsOf(whole: VisibleText): string {
  const named = whole.parts.filter(({ kind }) => kind === "sheet" || kind === "file");
  return sizeOf(whole) + (named.length > 0 ? `: ${nameSome(named.map(({ name }) => JSON.stringify(name)))}` : "");
}
