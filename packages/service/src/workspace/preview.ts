import {
  binaryProblem,
  type Document,
  decodeText,
  extensionOf,
  type Opened,
  parseCsv,
  textOfDocument,
} from "@roundtrip/tools";
import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { readBlob } from "./blobs";
import { openPlace, StoredRef, storedFile } from "./place";

const Sheet = z.object({
  name: z.string(),
  rows: z.array(z.array(z.string())),
  cut: z.boolean().describe("It has more rows or columns than these."),
  isHidden: z.boolean(),
});
export type Sheet = z.output<typeof Sheet>;

/** How a file is best shown. None of it is markup that a browser would run. */
const View = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("text") }),
  z.object({ kind: z.literal("markdown"), text: z.string(), cut: z.boolean() }),
  z.object({
    kind: z.literal("parts"),
    parts: z.array(z.object({ name: z.string(), text: z.string() })),
    cut: z.boolean(),
  }),
  z.object({ kind: z.literal("table"), sheets: z.array(Sheet) }),
  z.object({ kind: z.literal("pages"), count: z.int() }),
  z.object({ kind: z.literal("picture") }),
  z.object({ kind: z.literal("archive"), names: z.array(z.string()), count: z.int() }),
  z.object({ kind: z.literal("problem"), problem: z.string() }),
]);
export type View = z.output<typeof View>;

const Preview = z.object({
  path: z.string(),
  sha256: z.string(),
  bytes: z.int(),
  text: z.string().nullable(),
  cut: z.boolean(),
  view: View,
});

/** A preview outlives no request of its own: the documents' caps end it. */
export const never: AbortSignal = new AbortController().signal;

export const previewFile = operation({
  access: "member",
  input: StoredRef,
  output: Preview,
  async run(caller, ref): Promise<z.output<typeof Preview>> {
    const { service } = caller;
    const { path, sha256, bytes } = await storedFile(await openPlace(caller, ref, "read"), ref);
    const load = (): Promise<Uint8Array> => readBlob(service, sha256);
    const opened = await service.documents.open({ path, sha256, load }, never);
    const isPage = opened.kind === "document" && "format" in opened.reading && opened.reading.format === "html";
    const source = opened.kind === "bytes" ? opened.bytes : isPage && (await load());
    // A character takes at most four bytes, and so does a byte order mark. One more shows whether the text goes on.
    const whole = source ? decodeText(source, 4 * (limits.previewCharsMax + 2)) : null;
    const plain = whole === null ? { text: null, cut: false } : shortened(whole);
    return { path, sha256, bytes, ...plain, view: viewOf(path, opened, plain) };
  },
});

/** A picture, or one page of a PDF, drawn afresh as a PNG or JPEG, so that nothing of the file itself reaches a browser. */
export const getPicture = operation({
  access: "member",
  input: StoredRef.extend({ page: z.int32("A page is a whole number, from 1.").min(1).default(1) }),
  async run(caller, { page, ...ref }) {
    const { service } = caller;
    const { path, sha256 } = await storedFile(await openPlace(caller, ref, "read"), ref);
    // One at a time for each person, or a long PDF would be in memory once for every page on the screen.
    const picture = await service.inTurn(`pictures/${caller.person.id}`, async () =>
      service.documents.run({ kind: "picture", bytes: await readBlob(service, sha256), page }, never),
    );
    if ("problem" in picture) throw new ServiceError("invalid_input", `"${path}" ${picture.problem}`);
    return { path: pictureName(`page-${page}`, picture.mediaType), content: picture.content };
  },
});

export function pictureName(stem: string, mediaType: string): string {
  return `${stem}.${mediaType === "image/png" ? "png" : "jpg"}`;
}

function shortened(text: string, charsMax: number = limits.previewCharsMax): { text: string; cut: boolean } {
  return { text: text.slice(0, charsMax).toWellFormed(), cut: text.length > charsMax };
}

function viewOf(path: string, opened: Opened, { text, cut }: { text: string | null; cut: boolean }): View {
  if (opened.kind === "picture") return opened;
  if (opened.kind === "document") {
    return "problem" in opened.reading ? { kind: "problem", ...opened.reading } : viewOfDocument(opened.reading);
  }
  if (text === null) return { kind: "problem", problem: binaryProblem(opened.bytes, path) };
  const extension = extensionOf(path);
  if (extension === "md" || extension === "markdown") return { kind: "markdown", text, cut };
  if (extension !== "csv" && extension !== "tsv") return { kind: "text" };
  const sheet = sheetOf(text, {
    cut,
    rowsMax: limits.previewRowsMax,
    separator: extension === "tsv" ? "\t" : undefined,
  });
  return sheet ? { kind: "table", sheets: [{ name: "", isHidden: false, ...sheet }] } : { kind: "text" };
}

function viewOfDocument(document: Document): View {
  const { format, parts } = document;
  switch (format) {
    case "pdf":
      return { kind: "pages", count: parts.length };
    case "zip":
      return {
        kind: "archive",
        names: parts.slice(0, limits.previewMembersMax).map(({ name }) => name),
        count: parts.length,
      };
    case "xlsx": {
      let cellsLeft: number = limits.previewCellsMax;
      const sheets = parts.map(({ name, text, isHidden = false }): Sheet => {
        const start = shortened(text, 4 * limits.previewCharsMax);
        const rowsMax = cellsLeft > 0 ? limits.previewRowsMax : 1;
        const sheet = sheetOf(start.text, { cut: start.cut, rowsMax, separator: "," }) ?? { rows: [], cut: true };
        cellsLeft -= sheet.rows.flat().length;
        return { name, isHidden, ...sheet };
      });
      return { kind: "table", sheets };
    }
    case "pptx": {
      let charsLeft: number = limits.previewCharsMax;
      const slides = parts.flatMap(({ name, text, isHidden }) => {
        if (charsLeft <= 0) return [];
        const shown = shortened(text, charsLeft).text;
        charsLeft -= text.length;
        return { name: `Slide ${name}${isHidden ? " (hidden)" : ""}`, text: shown };
      });
      return { kind: "parts", parts: slides, cut: charsLeft < 0 };
    }
    case "docx":
    case "html":
      return { kind: "markdown", ...shortened(textOfDocument(document)) };
  }
}

/** Null if it is no CSV. Of a text that was `cut`, the last row is left out, since it may be half of one. */
function sheetOf(
  text: string,
  { cut, rowsMax, separator }: { cut: boolean; rowsMax: number; separator?: string },
): Pick<Sheet, "rows" | "cut"> | null {
  // The cut may have fallen inside quotes.
  for (const candidate of cut ? [text, `${text}"`] : [text]) {
    try {
      const { rows } = parseCsv(candidate, { rowsMax: rowsMax + 1, separator });
      const kept = rows.slice(0, cut ? Math.min(rowsMax, rows.length - 1) : rowsMax);
      return {
        rows: kept.map((row) => row.slice(0, limits.previewColumnsMax).map(cellOf)),
        cut: kept.length < rows.length || kept.some((row) => row.length > limits.previewColumnsMax),
      };
    } catch {}
  }
  return null;
}

function cellOf(whole: string): string {
  const { text, cut } = shortened(whole, limits.previewCellCharsMax);
  return cut ? `${text}…` : text;
}
