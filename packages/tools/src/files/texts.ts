import { randomUUID } from "node:crypto";
import type { ToolContext } from "@roundtrip/harness";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { type DocumentFormat, type Part, type Problem, textOfPart } from "../documents/document";
import type { Documents, Opened } from "../documents/documents";
import { formatByName, isDocumentName, nameOfFormat } from "../documents/kinds";
import { limits } from "../limits";
import { decodeInSlices, type Encoding, encodingOf } from "../text/decode";
import { binaryFormatOf } from "../text/formats";
import { maskInSlices } from "../text/mask";
import { giveWay, lineSlices } from "../text/slices";
import { countLines, withLf } from "../text/strings";
import type { Workspace, WorkspaceFile } from "../workspace/workspace";
import { isSavedResult } from "./overflow";

export interface BinaryFile {
  format: string;
}

export interface TextFile {
  bytes: Uint8Array;
  encoding: Encoding;
  text: string;
}

/** Whole lines of one part. */
export interface Section {
  text: string;
  offset: number;
  line: number;
  part?: PlacedPart;
}

export interface PlacedPart extends Omit<Part, "text"> {
  offset: number;
}

/** A file as the model sees it: masked, with LF line ends, in sections. */
export interface VisibleText {
  kind: "text";
  format: DocumentFormat | "text";
  /** Of plain text. */
  encoding?: Encoding;
  /** Of a document. */
  parts: PlacedPart[];
  sections: Section[];
  chars: number;
  lines: number;
}

export type Visible = VisibleText | { kind: "picture" } | ({ kind: "unreadable" } & Problem);

/** One run's way to the text of its files. */
export interface Texts {
  /** Prepared once for each version of a file. `asSource` leaves a web page as its HTML. */
  visible(file: WorkspaceFile, context: ToolContext, asSource?: boolean): Promise<Visible>;
  /** Does `work` when no other large file is being worked on. Turns do not nest, and `visible` takes one. */
  inTurn<T>(file: WorkspaceFile, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
}

// These two belong to the process, because its memory is what they bound.
const largeFileTurns = pLimit(1);
const cache = new LRUCache<string, Visible>({
  max: limits.filesMax,
  maxSize: limits.cachedCharsMax,
  sizeCalculation: (entry) => 1 + ("chars" in entry ? entry.chars : 0),
  ttl: limits.cachedIdleMs,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export function textsOf(workspace: Workspace, documents: Documents): Texts {
  // Another run may have another mask, so it must never get this one's text.
  const owner = randomUUID();
  const smallFileTurns = pLimit(1);

  const inTurn: Texts["inTurn"] = (file, signal, work) =>
    (file.bytes >= limits.largeFileBytesMin ? largeFileTurns : smallFileTurns)(() => {
      signal.throwIfAborted();
      return work();
    });

  async function visible(file: WorkspaceFile, context: ToolContext, asSource = false): Promise<Visible> {
    const key = `${owner}/${asSource}/${file.sha256}/${file.path}`;
    async function prepareOnce(): Promise<Visible> {
      // A call that had its turn meanwhile may have prepared it.
      const prepared = cache.get(key) ?? (await prepare(file, context, asSource));
      // It may have failed for want of time, which the next try can have.
      if (prepared.kind !== "unreadable") cache.set(key, prepared);
      return prepared;
    }
    return cache.get(key) ?? inTurn(file, context.signal, prepareOnce);
  }

  async function prepare(file: WorkspaceFile, context: ToolContext, asSource: boolean): Promise<Visible> {
    const load = (): Promise<Uint8Array> => workspace.read(file);
    // A saved result is text, even if it starts as a PDF does.
    const opened: Opened = isSavedResult(file.path)
      ? { kind: "bytes", bytes: await load() }
      : await documents.open({ ...file, path: asSource ? "" : file.path, load }, context.signal);
    if (opened.kind === "picture") return opened;
    if (opened.kind === "document") {
      const { reading } = opened;
      if ("problem" in reading) return { kind: "unreadable", ...reading };
      const visible = blank(reading.format);
      for (const part of reading.parts) await append(visible, textOfPart(part), context, part);
      return visible;
    }
    const encoding = encodingOf(opened.bytes);
    if (!encoding) return { kind: "unreadable", problem: binaryProblem(opened.bytes, file.path) };
    const visible = { ...blank("text"), encoding };
    await append(visible, await decodeInSlices(opened.bytes, encoding, context.signal), context);
    return visible;
  }

  return { visible, inTurn };
}

export async function loadText(
  workspace: Workspace,
  file: WorkspaceFile,
  signal: AbortSignal,
): Promise<TextFile | BinaryFile> {
  const bytes = await workspace.read(file);
  const encoding = encodingOf(bytes);
  if (!encoding) return { format: binaryFormatOf(bytes, file.path) ?? "a binary file" };
  return { bytes, encoding, text: await decodeInSlices(bytes, encoding, signal) };
}

/** Why bytes that are no text, no document and no picture cannot be read. */
export function binaryProblem(bytes: Uint8Array, path: string): string {
  const named = formatByName(path);
  if (named && (isDocumentName(path) || named === "picture")) {
    return `is named like ${nameOfFormat(named)}, but is not one: it is damaged, or something else. Save or download it again, and upload that.`;
  }
  return `is ${binaryFormatOf(bytes, path) ?? "a binary file"} (${bytes.length} bytes), which cannot be read as text. Upload it as text, CSV or PDF.`;
}

function blank(format: VisibleText["format"]): VisibleText {
  return { kind: "text", format, parts: [], sections: [], chars: 0, lines: 0 };
}

async function append(visible: VisibleText, whole: string, context: ToolContext, of?: Part): Promise<void> {
  const part = of && { kind: of.kind, name: of.name, isScan: of.isScan, offset: visible.chars };
  if (part) visible.parts.push(part);
  // Masked whole, or a page could start inside a secret, and a search could spell one out letter by letter.
  for await (const slice of lineSlices(await maskInSlices(whole, context), context.signal)) {
    const text = withLf(slice);
    visible.sections.push({ text, offset: visible.chars, line: visible.lines + 1, part });
    visible.chars += text.length;
    visible.lines += countLines(text);
  }
  if (part) await giveWay(context.signal);
}
