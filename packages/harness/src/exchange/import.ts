import { readTranscript } from "./claude-code/transcript";
import { ImportError, type Imported, type Importer, type Keyed, linesOf } from "./lines";
import { readThreadFile, threadFormat } from "./thread-file";

/** Reads a thread export or a Claude Code transcript. It, and reading its entries, throw an ImportError for a bad one. */
export function readImport(text: string, importer: Importer): Imported {
  const [first, ...rest] = linesOf(text);
  if (!first) throw new ImportError(1, "is missing: the file is empty.");
  const imported =
    first.record.format === threadFormat
      ? readThreadFile(first, rest, importer)
      : readTranscript([first, ...rest], importer);
  return { ...imported, entries: finished(imported.entries) };
}

interface OpenRun {
  requests: number;
  isSending: boolean;
  calls: Set<string>;
}

/** Checks that events follow each other as they can, and ends what the file leaves open: nothing imported goes on. */
function* finished(entries: Iterable<Keyed>): Generator<Keyed> {
  const open = new Map<string, OpenRun>();
  const known = new Set<string>();
  let last: Keyed | undefined;
  for (const entry of entries) {
    const { draft, line } = entry;
    last = entry;
    if (draft.type === "run.queued" && !known.has(draft.runId)) {
      known.add(draft.runId);
      open.set(draft.runId, { requests: 0, isSending: false, calls: new Set() });
    } else if (draft.runId !== null) {
      const run = open.get(draft.runId);
      const fits = run ? advance(run, entry) : draft.type === "call.settled" && known.has(draft.runId);
      if (!fits) throw new ImportError(line, `is a "${draft.type}" record that is out of order.`);
      if (draft.type === "run.ended") open.delete(draft.runId);
    }
    yield entry;
  }
  if (!last || known.size === 0) throw new ImportError(last?.line ?? 1, "is where the file ends, and it holds no run.");
  for (const [runId, run] of open) yield* endingOf(runId, run, last);
}

function advance(run: OpenRun, { draft }: Keyed): boolean {
  switch (draft.type) {
    case "request.started": {
      const isNext = !run.isSending && draft.request === ++run.requests;
      run.isSending = true;
      return isNext;
    }
    case "request.replied":
    case "request.failed": {
      const isAwaited = run.isSending && draft.request === run.requests;
      run.isSending = false;
      for (const block of "blocks" in draft ? draft.blocks : []) if (block.type === "call") run.calls.add(block.id);
      return isAwaited;
    }
    case "call.ended":
      return run.calls.delete(draft.callId);
    case "run.ended":
      return !run.isSending;
    default:
      return draft.type !== "run.queued";
  }
}

function* endingOf(runId: string, { requests, isSending, calls }: OpenRun, { line, at }: Keyed): Generator<Keyed> {
  const message = "The file ends here.";
  if (isSending) {
    const outcome = { runId, request: requests, durationMs: 0, costMicroUsd: null, partialText: "" };
    yield { line, at, draft: { type: "request.failed", ...outcome, failure: { kind: "stopped", message } } };
  }
  for (const callId of calls) {
    yield { line, at, draft: { type: "call.ended", runId, callId, status: "stopped", text: message } };
  }
  yield { line, at, draft: { type: "run.ended", runId, status: "stopped", message } };
}
