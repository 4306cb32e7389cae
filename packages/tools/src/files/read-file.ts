import { harnessLimits } from "@roundtrip/harness";
import { z } from "zod";
import { characterStart, counted, countLines, withLf } from "../text/strings";
import { fileTool, pathInput, refusal } from "./file-tool";
import { openText } from "./find";

export const readFile = fileTool({
  name: "read_file",
  description:
    "Read a text file from the workspace, in any common encoding. Returns the text as it is, without line numbers. " +
    `A call returns at most ${harnessLimits.resultCharsMax} characters; a result that was cut says so at its end and ` +
    "gives the offset to go on from. To find something in a large file, use search_files first.",
  effect: "read",
  input: z.strictObject({
    path: pathInput('The file, relative to the workspace, such as "notes/plan.md".'),
    offset: z.int().min(0).optional().describe("How many characters of the file to skip. Overrides line."),
    line: z.int().min(1).optional().describe("The line to start at, counted from 1 as search_files does."),
  }),
  async run({ path, offset = 0, line = 1 }, { workspace, mask }) {
    const file = await openText(workspace, path);
    if ("refused" in file) return file.refused;
    // Masked whole, or a page that starts inside a secret would show the rest of it.
    const whole = withLf(mask(file.text));
    if (whole === "") return { text: `The file "${path}" is empty.`, summary: "Empty file" };

    const lines = counted(countLines(whole), "line");
    const start = offset > 0 ? characterStart(whole, offset) : startOfLine(whole, line);
    if (start >= whole.length) {
      return refusal("Past the end", `That is past the end: "${path}" has ${whole.length} characters in ${lines}.`);
    }
    const text = whole.slice(start, characterStart(whole, start + harnessLimits.resultCharsMax));
    // A legacy encoding is a guess, and a short file can mislead it, so people get to see which one was made.
    const guess = file.encoding.name.toLowerCase().startsWith("utf") ? "" : `, read as ${file.encoding.name}`;
    return {
      text,
      summary: `${text.length === whole.length ? "" : "Part of "}${lines}${guess}`,
      paging: {
        totalChars: whole.length - start,
        advice: (keptChars) => `Call read_file with offset ${start + keptChars} for the rest.`,
      },
    };
  },
});

function startOfLine(text: string, line: number): number {
  let start = 0;
  for (let current = 1; current < line; current += 1) {
    start = text.indexOf("\n", start) + 1;
    if (start === 0) return text.length;
  }
  return start;
}
