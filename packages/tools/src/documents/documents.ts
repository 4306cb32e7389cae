import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import pLimit from "p-limit";
import { limits } from "../limits";
import { type Answer, Program } from "../programs/program";
import { megabytes } from "../text/strings";
import type { Problem, Reading } from "./document";
import type { Job, Results } from "./jobs";
import { containerOf, isDocumentName } from "./kinds";

/** Keeps what was made of each content, by its hash, for as long as the content itself is kept. */
export interface ReadingStore {
  get(sha256: string): Promise<Uint8Array | undefined>;
  put(sha256: string, packed: Uint8Array): Promise<void>;
}

export interface StoredFile {
  path: string;
  sha256: string;
  load(): Promise<Uint8Array>;
}

/** A file is a document, a picture, or else bytes that may be text. */
export type Opened =
  { kind: "document"; reading: Reading } | { kind: "picture" } | { kind: "bytes"; bytes: Uint8Array };

/** All the work on PDFs, Office files, archives and pictures, done in other processes under caps on time and memory. */
export interface Documents {
  /** A document is parsed once for each content. */
  open(file: StoredFile, signal: AbortSignal): Promise<Opened>;
  run<Kind extends Job["kind"]>(
    job: Extract<Job, { kind: Kind }>,
    signal: AbortSignal,
  ): Promise<Results[Kind] | Problem>;
  close(): void;
}

export interface DocumentsOptions {
  programsFolder?: string | null;
  store?: ReadingStore;
  timeoutMs?: number;
  memoryBytesMax?: number;
}

type Parser = Program<Job, Results[Job["kind"]] | Problem>;

export function openDocuments(options: DocumentsOptions = {}): Documents {
  const { programsFolder = null, store = memoryStore() } = options;
  const { timeoutMs = limits.documentMs, memoryBytesMax = limits.documentMemoryBytesMax } = options;
  const inTurn = pLimit(limits.documentProgramsMax);
  // Strangers choose how slow a web page is, so pages wait in a line of their own.
  const pagesInTurn = pLimit(limits.documentProgramsMax);
  const idle = new Map<Parser, NodeJS.Timeout>();

  function take(): Parser {
    for (const [parser, timer] of idle) {
      clearTimeout(timer);
      idle.delete(parser);
      if (parser.isAlive) return parser;
    }
    return new Program({ folder: programsFolder, name: "documents", memoryBytesMax });
  }

  async function ask<Kind extends Job["kind"]>(
    job: Extract<Job, { kind: Kind }>,
    signal: AbortSignal,
  ): Promise<Results[Kind] | Problem> {
    signal.throwIfAborted();
    const parser = take();
    const answer = await parser.ask(job, { timeoutMs, signal });
    if (answer.kind !== "reply") return problemAfter(answer);
    if (answer.memoryBytes > limits.programKeptBytesMax) parser.end();
    else idle.set(parser, setTimeout(() => parser.end(), limits.programIdleMs).unref());
    return answer.reply as Results[Kind] | Problem;
  }

  function problemAfter(answer: Exclude<Answer<unknown>, { kind: "reply" }>): Problem {
    if (answer.kind === "crash")
      return { problem: `could not be worked on, because its reader failed: ${answer.cause}.` };
    const cap = answer.kind === "time" ? `${timeoutMs / 1000} s` : `${megabytes(memoryBytesMax)} of memory`;
    return { problem: `takes more than ${cap} to work on. Split it up, or save it in a simpler format.` };
  }

  async function open({ path, sha256, load }: StoredFile, signal: AbortSignal): Promise<Opened> {
    const known = isDocumentName(path) && (await store.get(sha256));
    if (known) return unpacked(known);
    const bytes = await load();
    const container = containerOf(bytes, path);
    if (container === undefined) return { kind: "bytes", bytes };
    if (container === "picture") return { kind: "picture" };

    const result = await inTurn(async () => {
      // Whoever had their turn meanwhile may have read it.
      const packed = await store.get(sha256);
      if (packed) return { packed };
      const read = await ask({ kind: "read", bytes, container }, signal);
      // Running out of time is not stored, since it may be due to a busy machine.
      if ("packed" in read) await store.put(sha256, read.packed);
      return read;
    });
    return "packed" in result ? unpacked(result.packed) : { kind: "document", reading: result };
  }

  return {
    open,
    run: (job, signal) => (job.kind === "page" ? pagesInTurn : inTurn)(() => ask(job, signal)),
    close() {
      for (const parser of idle.keys()) parser.end();
    },
  };
}

async function unpacked(packed: Uint8Array): Promise<Opened> {
  return { kind: "document", reading: JSON.parse((await promisify(gunzip)(packed)).toString()) };
}

function memoryStore(): ReadingStore {
  const readings = new Map<string, Uint8Array>();
  return {
    get: async (sha256) => readings.get(sha256),
    put: async (sha256, packed) => void readings.set(sha256, packed),
  };
}
