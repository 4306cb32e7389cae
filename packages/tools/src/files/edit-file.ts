import { secretPlaceholder, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { decodeInSlices, encodeInSlices, encodingOf } from "../text/decode";
import { maskInSlices } from "../text/mask";
import { mapLineSlices, matchSlices } from "../text/slices";
import { counted, lineEnd, withLf } from "../text/strings";
import { fileWrite } from "../workspace/workspace";
import { fileTool, pathInput, readAndWrite, refusePlaceholder } from "./file-tool";
import { notAFile } from "./find";
import { refusal } from "./refusal";
import { refuseSize } from "./room";
import { loadText, type TextFile } from "./texts";

interface Edit {
  path: string;
  /** Both with LF line ends. */
  oldText: string;
  newText: string;
  all: boolean;
}

export const editFile = fileTool({
  name: "edit_file",
  description:
    "Replace a piece of text in a file of the workspace and leave the rest as it is. Read the file first: old_text " +
    "must match exactly, spaces included, and occur only once unless replace_all is set. The file keeps its line " +
    "ends and encoding. For a web page, read it with source set. Documents such as .docx and .xlsx cannot be edited.",
  fileKinds: ["read", "write"],
  input: z.strictObject({
    path: pathInput("The file, relative to the workspace."),
    old_text: z.string().min(1).describe("The text to replace, with enough of what surrounds it to be unique."),
    new_text: z.string().describe("What to put in its place. Empty to delete it."),
    replace_all: z.boolean().optional().describe("Replace every occurrence."),
  }),
  touches: ({ path }) => readAndWrite(path),
  async run({ path, old_text, new_text, replace_all = false }, context) {
    const { workspace, texts, signal } = context;
    const file = await workspace.find(path);
    if (!file) return notAFile(workspace, path);
    const oldText = withLf(old_text.toWellFormed());
    const newText = withLf(new_text.toWellFormed());
    const refused = refusePlaceholder(oldText) ?? refusePlaceholder(newText);
    if (refused) return refused;

    return texts.inTurn(file, signal, async () => {
      const loaded = await loadText(workspace, file, signal);
      if ("format" in loaded) {
        const advice = `"${path}" is ${loaded.format}, and only text can be edited. To change a .docx or .xlsx file, read it and write it anew with write_file.`;
        return refusal("Not a text file", advice);
      }
      return applyEdit(loaded, { path, oldText, newText, all: replace_all }, context);
    });
  },
});

async function applyEdit(file: TextFile, edit: Edit, context: ToolContext): Promise<ToolOutput> {
  const { path, oldText, newText, all } = edit;
  const { signal } = context;
  const lfText = file.text.includes("\r") ? await mapLineSlices(file.text, withLf, signal) : file.text;
  const count = await countMatches(lfText, oldText, signal);
  const refused =
    (await refuseDamage(file, path, signal)) ??
    refuseMatches({ count, visible: await countVisible(file.text, oldText, context), all }) ??
    refuseSize(file.text.length + count * (newText.length - oldText.length));
  if (refused) return refused;

  const { content, note } = await encodeLike(file, await splice(file.text, lfText, edit, signal), signal);
  const replacements = counted(count, "replacement");
  return (
    refuseSize(content.byteLength) ?? {
      text: `Edited ${path}: ${replacements}.${note}`,
      summary: replacements,
      changes: [fileWrite(path, content)],
    }
  );
}

async function countMatches(text: string, needle: string, signal: AbortSignal): Promise<number> {
  let count = 0;
  for await (const { matches } of matchSlices(text, needle, signal)) count += matches.length;
  return count;
}

async function countVisible(text: string, oldText: string, context: ToolContext): Promise<number> {
  // A carriage return stands in for each secret, because `oldText` has none and so cannot match any part of it.
  const hide = (slice: string): string => withLf(slice).replaceAll(secretPlaceholder, "\r");
  const visible = await mapLineSlices(await maskInSlices(text, context), hide, context.signal);
  return countMatches(visible, oldText, context.signal);
}

function refuseMatches({
  count,
  visible,
  all,
}: {
  count: number;
  visible: number;
  all: boolean;
}): ToolOutput | undefined {
  if (visible === 0) {
    const advice =
      "old_text is not in the file. Call read_file and copy the text exactly, with its spaces and line breaks.";
    return refusal("Text not found", advice);
  }
  // An edit inside a secret would break it, and could change its shape so that it is no longer masked.
  if (count !== visible) {
    return refusal(
      "Touches a masked secret",
      "old_text also matches part of a masked secret. Include more of its line.",
    );
  }
  if (count > 1 && !all) {
    const advice = `old_text occurs ${count} times. Include more of the surrounding text, or set replace_all to true.`;
    return refusal(`Text found ${count} times`, advice);
  }
  return undefined;
}

async function refuseDamage(
  { bytes, encoding, text }: TextFile,
  path: string,
  signal: AbortSignal,
): Promise<ToolOutput | undefined> {
  if (!text.includes("\ufffd")) return undefined;
  if (Buffer.compare(await encodeInSlices(text, encoding, signal), bytes) === 0) return undefined;
  const advice = `"${path}" holds bytes that are not valid ${encoding.name}, which an edit would lose. Use write_file to make a new file.`;
  return refusal("Damaged text", advice);
}

/** Finds the matches in the LF text, and takes what lies between them from the original, with its own line ends. */
async function splice(original: string, lfText: string, edit: Edit, signal: AbortSignal): Promise<string> {
  const replacement = edit.newText.split("\n").join(lineEnd.exec(original)?.[0] ?? "\n");
  let position = 0;
  let crlfsTaken = 0;
  let nextCrlf = original.indexOf("\r\n");
  function takeUpTo(lfPosition: number): string {
    const start = position;
    while (nextCrlf >= 0 && nextCrlf < lfPosition + crlfsTaken) {
      crlfsTaken += 1;
      nextCrlf = original.indexOf("\r\n", nextCrlf + 2);
    }
    position = lfPosition + crlfsTaken;
    return original.slice(start, position);
  }
  const slices: string[] = [];
  for await (const { matches, end } of matchSlices(lfText, edit.oldText, signal)) {
    const kept = matches.map((match) => {
      const before = takeUpTo(match);
      takeUpTo(match + edit.oldText.length);
      return before;
    });
    slices.push([...kept, takeUpTo(end)].join(replacement));
  }
  return slices.join("");
}

async function encodeLike(
  { encoding }: TextFile,
  text: string,
  signal: AbortSignal,
): Promise<{ content: Uint8Array; note: string }> {
  const content = await encodeInSlices(text, encoding, signal);
  if (encoding.name === "utf-8") return { content, note: "" };
  const readAs = encodingOf(content);
  if (readAs && (await decodeInSlices(content, readAs, signal)) === text) return { content, note: "" };
  // With a mark, because the programs that write legacy encodings, such as Excel, need one to recognise UTF-8.
  const note = ` The file is now UTF-8, because the new text would not read back correctly as ${encoding.name}.`;
  return { content: await encodeInSlices(text, { name: "utf-8", bom: true }, signal), note };
}
