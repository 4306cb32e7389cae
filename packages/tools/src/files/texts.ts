import { randomUUID } from "node:crypto";
import type { ToolContext } from "@roundtrip/harness";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { limits } from "../limits";
import { decodeInSlices, type Encoding, encodingOf } from "../text/decode";
import { binaryFormatOf } from "../text/formats";
import { maskInSlices } from "../text/mask";
import { lineSlices } from "../text/slices";
import { countLines, withLf } from "../text/strings";
import type { Workspace, WorkspaceFile } from "../workspace/workspace";

export interface BinaryFile {
  format: string;
}

export interface TextFile {
  bytes: Uint8Array;
  encoding: Encoding;
  text: string;
}

/** A file as the model sees it: masked, with LF line ends, in sections of whole lines. */
export interface VisibleText {
  encoding: Encoding;
  sections: { text: string; offset: number; line: number }[];
  chars: number;
  lines: number;
}

/** One run's way to the text of its files. */
export interface Texts {
  /** Prepared once for each version of a file. */
  visible(file: WorkspaceFile, context: ToolContext): Promise<VisibleText | BinaryFile>;
  /** Does `work` when no other large file is being worked on. Turns do not nest, and `visible` takes one. */
  inTurn<T>(file: WorkspaceFile, signal: AbortSignal, work: () => Promise<T>): Promise<T>;
}

// These two belong to the process, because its memory is what they bound.
const largeFileTurns = pLimit(1);
const cache = new LRUCache<string, VisibleText | BinaryFile>({
  max: limits.filesMax,
  maxSize: limits.cachedCharsMax,
  sizeCalculation: (entry) => 1 + ("chars" in entry ? entry.chars : 0),
  ttl: limits.cachedIdleMs,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

export function textsOf(workspace: Workspace): Texts {
  // Another run may have another mask, so it must never get this one's text.
  const owner = randomUUID();
  const smallFileTurns = pLimit(1);

  const inTurn: Texts["inTurn"] = (file, signal, work) =>
    (file.bytes >= limits.largeFileBytesMin ? largeFileTurns : smallFileTurns)(() => {
      signal.throwIfAborted();
      return work();
    });

  async function visible(file: WorkspaceFile, context: ToolContext): Promise<VisibleText | BinaryFile> {
    const key = `${owner}/${file.sha256}/${file.path}`;
    async function prepareOnce(): Promise<VisibleText | BinaryFile> {
      // A call that had its turn meanwhile may have prepared it.
      const prepared = cache.get(key) ?? (await prepare(workspace, file, context));
      cache.set(key, prepared);
      return prepared;
    }
    return cache.get(key) ?? inTurn(file, context.signal, prepareOnce);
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

async function prepare(
  workspace: Workspace,
  file: WorkspaceFile,
  context: ToolContext,
): Promise<VisibleText | BinaryFile> {
  const loaded = await loadText(workspace, file, context.signal);
  if ("format" in loaded) return loaded;
  const visible: VisibleText = { encoding: loaded.encoding, sections: [], chars: 0, lines: 0 };
  // Masked whole, or a page could start inside a secret, and a search could spell one out letter by letter.
  for await (const slice of lineSlices(await maskInSlices(loaded.text, context), context.signal)) {
    const text = withLf(slice);
    visible.sections.push({ text, offset: visible.chars, line: visible.lines + 1 });
    visible.chars += text.length;
    visible.lines += countLines(text);
  }
  return visible;
}
