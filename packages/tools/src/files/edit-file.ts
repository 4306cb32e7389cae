import { secretPlaceholder, type ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { decodeText, encode } from "../text/decode";
import { counted, lineEnd, withLf } from "../text/strings";
import { fileWrite } from "../workspace/workspace";
import { fileTool, pathInput, refusal, refusePlaceholder } from "./file-tool";
import { openText, type TextFile } from "./find";
import { refuseSize } from "./room";

export const editFile = fileTool({
  name: "edit_file",
  description:
    "Replace a piece of text in a file of the workspace and leave the rest as it is. Read the file first: old_text " +
    "must match exactly, spaces included, and occur only once unless replace_all is set. The file keeps its line " +
    "ends and encoding.",
  effect: "write",
  input: z.strictObject({
    path: pathInput("The file, relative to the workspace."),
    old_text: z.string().min(1).describe("The text to replace, with enough of what surrounds it to be unique."),
    new_text: z.string().describe("What to put in its place. Empty to delete it."),
    replace_all: z.boolean().optional().describe("Replace every occurrence."),
  }),
  async run({ path, old_text, new_text, replace_all = false }, { workspace, mask }) {
    const file = await openText(workspace, path);
    if ("refused" in file) return file.refused;
    const oldText = withLf(old_text.toWellFormed());
    const newText = withLf(new_text.toWellFormed());
    const kept = withLf(file.text).split(oldText);
    const count = kept.length - 1;
    const refused =
      refusePlaceholder(oldText) ??
      refusePlaceholder(newText) ??
      refuseDamage(file, path) ??
      refuseMatches({ count, visible: countVisible(mask(file.text), oldText), all: replace_all }) ??
      refuseSize(file.text.length + count * (newText.length - oldText.length));
    if (refused) return refused;

    const { content, note } = encodeLike(file, splice(file.text, kept, oldText.length, newText));
    const replacements = counted(count, "replacement");
    return (
      refuseSize(content.byteLength) ?? {
        text: `Edited ${path}: ${replacements}.${note}`,
        summary: replacements,
        changes: [fileWrite(path, content)],
      }
    );
  },
});

function countVisible(maskedText: string, oldText: string): number {
  const stretches = withLf(maskedText).split(secretPlaceholder);
  return stretches.reduce((total, stretch) => total + stretch.split(oldText).length - 1, 0);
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

function refuseDamage({ bytes, encoding, text }: TextFile, path: string): ToolOutput | undefined {
  if (!text.includes("\ufffd") || Buffer.compare(encode(text, encoding), bytes) === 0) return undefined;
  const advice = `"${path}" holds bytes that are not valid ${encoding.name}, which an edit would lose. Use write_file to make a new file.`;
  return refusal("Damaged text", advice);
}

/** Joins the `kept` pieces of the LF text with `newText`, taking each from the original with its own line ends. */
function splice(original: string, kept: readonly string[], oldChars: number, newText: string): string {
  let position = 0;
  function take(lfChars: number): string {
    const start = position;
    for (let taken = 0; taken < lfChars; taken += 1) position += original.startsWith("\r\n", position) ? 2 : 1;
    return original.slice(start, position);
  }
  const pieces = kept.map((piece, index) => {
    if (index > 0) take(oldChars);
    return take(piece.length);
  });
  return pieces.join(newText.split("\n").join(lineEnd.exec(original)?.[0] ?? "\n"));
}

function encodeLike({ encoding }: TextFile, text: string): { content: Uint8Array; note: string } {
  const content = encode(text, encoding);
  if (encoding.name === "utf-8" || decodeText(content) === text) return { content, note: "" };
  // With a mark, because the programs that write legacy encodings, such as Excel, need one to recognise UTF-8.
  const note = ` The file is now UTF-8, because the new text would not read back correctly as ${encoding.name}.`;
  return { content: encode(text, { name: "utf-8", bom: true }), note };
}
