import type { DraftOf } from "../journal/events";
import type { Failure } from "../journal/values";
import { limits } from "../limits";
import { type Note, openingNote, owedNote } from "./notes";
import { reminder } from "./reminders";
import { openCalls, type RunState, summaryProblemOf, type ThreadState } from "./state";

type Pause = Pick<DraftOf<"run.paused">, "reason" | "message">;
export type Ending = Pick<DraftOf<"run.ended">, "status" | "reason" | "message">;

export type Move =
  | { kind: "start" }
  | { kind: "note"; note: Note }
  /** Tell the model which files people have changed. */
  | { kind: "announce" }
  | { kind: "request" }
  | { kind: "backoff"; ms: number }
  /** Close a request that an earlier worker left open. */
  | { kind: "abandon" }
  | { kind: "judge" }
  | { kind: "calls" }
  /** Let go of the worker until the first open call is decided. */
  | { kind: "park" }
  | { kind: "pause"; pause: Pause }
  | { kind: "end"; ending: Ending }
  /** Nothing to do until a person acts. */
  | { kind: "rest"; status: "waiting" | "paused" };

export function nextMove(thread: ThreadState, run: RunState, now: number): Move {
  const { latest } = run;
  if (isAnswered(thread, run)) return { kind: "end", ending: { status: "done" } };
  if (run.stopping) return { kind: "end", ending: { status: "stopped" } };
  if (run.status === "waiting" || run.status === "paused") return { kind: "rest", status: run.status };
  if (run.status === "queued") {
    // A fork or a test sends its first request as it was, with nothing added.
    return (run.purpose ? null : telling(thread, openingNote(thread, run, now))) ?? { kind: "start" };
  }

  if (latest?.status === "open") return { kind: "abandon" };
  const retryAt = latest?.status === "failed" ? latest.retryAt : now;
  if (latest?.status === "failed" && retryAt === null) return { kind: "end", ending: failedBy(latest.failure) };
  if (summaryProblemOf(run) && (run.mustCompact === "refused" || run.purpose === "compaction")) {
    return { kind: "end", ending: unsummarised(run) };
  }

  const open = openCalls(thread);
  if (open.some((call) => call.stage === "new")) return { kind: "judge" };
  // Calls run in the model's order, as a later one may take an earlier one for done.
  if (open[0]?.stage === "asking") return { kind: "park" };
  if (open.length > 0) return { kind: "calls" };

  const isForModel = run.purpose !== "compaction";
  const news = isForModel && telling(thread, owedNote(thread, run));
  if (news) return news;
  const pause = reachedLimit(run);
  if (pause) return { kind: "pause", pause };
  const note = isForModel && reminder(thread, run);
  if (note) return { kind: "note", note };
  return retryAt !== null && retryAt > now ? { kind: "backoff", ms: retryAt - now } : { kind: "request" };
}

function telling({ uploads }: ThreadState, note: Note | null): Move | null {
  if (note) return { kind: "note", note };
  return uploads.size > 0 ? { kind: "announce" } : null;
}

function isAnswered(thread: ThreadState, { latest, unheard, purpose, mustCompact }: RunState): boolean {
  if (purpose === "compaction") return mustCompact === null;
  return latest?.status === "replied" && latest.stop === "end" && thread.calls.length === 0 && !unheard;
}

export function unsummarised(run: RunState): Ending {
  const message = `The history could not be summarised, and is all still there. ${summaryProblemOf(run)}`;
  return { status: "failed", reason: "context", message };
}

function failedBy({ kind, message }: Failure): Ending {
  return { status: "failed", reason: kind === "context" || kind === "refusal" ? kind : "provider", message };
}

function reachedLimit(run: RunState): Pause | null {
  const failing = [...run.failingCalls.values()].find(({ count }) => count >= limits.identicalFailuresForPause);
  if (failing) {
    return { reason: "repeating", message: `The same call to ${failing.tool} has failed ${failing.count} times.` };
  }
  if (run.cutReplies >= limits.cutRepliesForPause) {
    return { reason: "repeating", message: `${run.cutReplies} replies in a row were cut off at the output limit.` };
  }
  if (run.limits && run.used.requests >= run.limits.requests) {
    return { reason: "requests", message: `The run reached its limit of ${count(run.limits.requests, "request")}.` };
  }
  if (run.limits && run.used.workedMs >= run.limits.minutes * 60_000) {
    return {
      reason: "minutes",
      message: `The run reached its limit of ${count(run.limits.minutes, "minute")} of work.`,
    };
  }
  return null;
}

function count(amount: number, unit: string): string {
  return `${amount} ${unit}${amount === 1 ? "" : "s"}`;
}
