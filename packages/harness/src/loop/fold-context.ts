import { arrange } from "../context/arrange";
import { fromHarness, quote } from "../context/words";
import type { EventOf } from "../journal/events";
import type { RunState, ThreadState } from "./state";

/** It takes effect as the next request starts, so it may fall anywhere: even under a reply that is streaming. */
export function drawBoundary(thread: ThreadState): void {
  thread.isAtBoundary = true;
  thread.measured = null;
}

export function trim(thread: ThreadState, { edit }: EventOf<"context.trimmed">): void {
  const { history, calls } = thread;
  // Those that the model has yet to see stay.
  if (edit === "images-dropped") history.picturesFrom = history.items.length - (calls.length > 0 ? 1 : 0);
  drawBoundary(thread);
}

export function applyEdit(thread: ThreadState, { seq, edit }: EventOf<"context.edited">): void {
  const { history, unsent } = thread;
  switch (edit.kind) {
    case "pin": {
      const before = arrange(history, unsent).length;
      history.pins[edit.pinned ? "add" : "delete"](edit.message);
      if (!edit.pinned) history.remindersFrom = seq;
      if (arrange(history, unsent).length !== before) drawBoundary(thread);
      break;
    }
    case "note":
      history.edits.set(seq, edit);
      unsent.push({
        kind: "note",
        id: seq,
        topic: "added",
        text: fromHarness(`A person added this note: ${quote(edit.text)}`),
      });
      break;
    case "restore":
      history.edits.delete(edit.edit);
      drawBoundary(thread);
      break;
    default:
      history.edits.set(seq, edit);
      if (edit.kind !== "replace") history.remindersFrom = seq;
      drawBoundary(thread);
  }
}

export function applyCompaction(thread: ThreadState, run: RunState, event: EventOf<"context.compacted">): void {
  const { seq, cause, abstracts, summary, tokensBefore, tokensAfter } = event;
  thread.history.edits.set(seq, { kind: "compaction", cause, abstracts, summary, tokensBefore, tokensAfter });
  drawBoundary(thread);
  run.mustCompact = null;
  if (!summary) return;
  run.latest = { status: "summarised", problem: null };
  run.failedSummary = null;
  // At the start of a run, its goal is the last thing said already.
  if (run.need || thread.history.pins.size > 0) run.remindAt = 0;
}
