import { harnessLimits } from "@roundtrip/harness";
import { z } from "zod";
import { characterStart, counted } from "../text/strings";
import { rootPath } from "../workspace/path";
import { fileTool, pathInput, refusal } from "./file-tool";
import { notAFile, notText } from "./find";
import { isSavedResult } from "./overflow";
import type { VisibleText } from "./texts";

export const readFile = fileTool({
  name: "read_file",
  description:
    "Read a text file from the workspace, in any common encoding. Returns the text as it is, without line numbers. " +
    `A call returns at most ${harnessLimits.resultCharsMax} characters; a result that was cut says so at its end and ` +
    "gives the offset to go on from. To find something in a large file, use search_files first.",
  fileKinds: ["read"],
  input: z.strictObject({
    path: pathInput('The file, relative to the workspace, such as "notes/plan.md".'),
    offset: z.int().min(0).optional().describe("How many characters of the file to skip. Overrides line."),
    line: z.int().min(1).optional().describe("The line to start at, counted from 1 as search_files does."),
  }),
  // Paging through a long result needs leave to read some files, whichever they are.
  touches: ({ path }) => [isSavedResult(path) ? { kind: "list", path: rootPath } : { kind: "read", path }],
  async run({ path, offset = 0, line = 1 }, context) {
    const file = await context.workspace.find(path);
    if (!file) return notAFile(context.workspace, path);
    const whole = await context.texts.visible(file, context);
    if ("format" in whole) return notText(file, whole);
    if (whole.chars === 0) return { text: `The file "${path}" is empty.`, summary: "Empty file" };

    const lines = counted(whole.lines, "line");
    const { start, text } = pageAt(whole, offset > 0 ? offset : startOfLine(whole, line));
    if (start >= whole.chars) {
      return refusal("Past the end", `That is past the end: "${path}" has ${whole.chars} characters in ${lines}.`);
    }
    // A legacy encoding is a guess, and a short file can mislead it, so people get to see which one was made.
    const guess = whole.encoding.name.toLowerCase().startsWith("utf") ? "" : `, read as ${whole.encoding.name}`;
    return {
      text,
      summary: `${text.length === whole.chars ? "" : "Part of "}${lines}${guess}`,
      paging: {
        totalChars: whole.chars - start,
        advice: (keptChars) => `Call read_file with offset ${start + keptChars} for the rest.`,
      },
    };
  },
});

function pageAt({ sections }: VisibleText, offset: number): { start: number; text: string } {
  const { resultCharsMax } = harnessLimits;
  // With one character more on each side, to see whether an edge falls inside an emoji.
  const from = Math.max(0, offset - 1);
  const to = offset + resultCharsMax + 1;
  const around = sections
    .filter((section) => section.offset < to)
    .map((section) => section.text.slice(Math.max(0, from - section.offset), to - section.offset))
    .join("");
  const start = characterStart(around, offset - from);
  // Copied, because a slice of a string keeps the whole of it in memory.
  const text = structuredClone(around.slice(start, characterStart(around, start + resultCharsMax)));
  return { start: from + start, text };
}

function startOfLine({ sections, chars }: VisibleText, line: number): number {
  const section = sections.findLast((candidate) => candidate.line <= line);
  if (!section) return chars;
  let start = 0;
  for (let current = section.line; current < line; current += 1) {
    start = section.text.indexOf("\n", start) + 1;
    if (start === 0) return chars;
  }
  return section.offset + start;
}
