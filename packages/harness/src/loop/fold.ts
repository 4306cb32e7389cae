import assert from "node:assert/strict";
import type { EventOf, JournalEvent } from "../journal/events";
import { limits } from "../limits";
import { applyToCall, judgeAgain, settle } from "./fold-calls";
import { applyCompaction, applyEdit, drawBoundary, trim } from "./fold-context";
import { applyToFiles } from "./fold-files";
import { startRequest, takeFailure, takeReply } from "./fold-requests";
import { applyToTaint } from "./fold-taint";
import {
  emptyThread,
  isAsking,
  needsRepeatNote,
  nothingUsed,
  queuedRun,
  type RunState,
  type ThreadState,
} from "./state";

export function fold(events: Iterable<JournalEvent>): ThreadState {
  const thread = emptyThread();
  for (const event of events) apply(thread, event);
  return thread;
}

/** Changes `thread` in place, so that a step costs the same however long the history is. */
export function apply(thread: ThreadState, event: JournalEvent): void {
  assert.equal(event.seq, thread.seq + 1, "The journal has a gap");
  thread.seq = event.seq;
  applyToTaint(thread, event);

  switch (event.type) {
    case "run.queued":
      thread.runs.push(queuedRun(event));
      break;
    case "files.changed":
      applyToFiles(thread, event);
      break;
    case "call.settled":
      settle(thread, event);
      break;
    case "context.edited":
      applyEdit(thread, event);
      break;
    case "thread.forked":
      // A test has a recording of its own. A fork of a replay goes on with the same one.
      if (event.replay === "test") thread.replayed.clear();
      break;
    case "thread.delegated":
    case "instructions.accepted":
      break;
    default: {
      const run = thread.runs.find(({ id }) => id === event.runId);
      assert(run, `${event.type} names a run that is over or was never queued`);
      applyToRun(thread, run, event);
    }
  }
}

type RunEvent = Exclude<JournalEvent, { runId: null } | { type: "run.queued" | "files.changed" | "call.settled" }>;

function applyToRun(thread: ThreadState, run: RunState, event: RunEvent): void {
  switch (event.type) {
    case "thread.configured":
      thread.setup = { instructions: event.instructions, tools: event.tools };
      drawBoundary(thread);
      break;
    case "context.trimmed":
      trim(thread, event);
      break;
    case "context.compacted":
      applyCompaction(thread, run, event);
      break;
    case "message.added":
      addMessage(thread, run, event);
      break;
    case "note.added":
      addNote(thread, run, event);
      break;
    case "run.started":
      startRun(thread, run, event);
      break;
    case "run.waiting":
      run.status = "waiting";
      run.isResumed = false;
      break;
    case "run.delayed":
      run.delay = event.reason;
      break;
    case "run.paused":
      run.status = "paused";
      run.isResumed = false;
      break;
    case "run.woken":
      run.status = "queued";
      break;
    case "run.resumed":
      run.status = "queued";
      run.used = nothingUsed();
      run.isResumed = true;
      if (run.wrapUp === "told") run.wrapUp = "lapsed";
      run.cutReplies = 0;
      run.failingCalls.clear();
      break;
    case "run.stopping":
      run.stopping = true;
      break;
    case "run.ended":
      // The messages of a run that ends while in line would land in the middle of another's. They are dropped.
      if (run === thread.runs[0]) releaseHeld(thread, run);
      thread.runs.splice(thread.runs.indexOf(run), 1);
      break;
    case "request.started":
      startRequest(thread, run, event);
      break;
    case "request.replied":
      takeReply(thread, run, event);
      break;
    case "request.failed":
      takeFailure(thread, run, event);
      break;
    case "call.judged":
    case "call.asked":
    case "call.decided":
    case "call.started":
    case "call.staged":
    case "call.delegated":
    case "call.ended":
      applyToCall(thread, run, event);
      break;
    default:
      event satisfies never;
  }
}

function addMessage(thread: ThreadState, run: RunState, { seq, text }: EventOf<"message.added">): void {
  (run.limits ? thread.unsent : run.held).push({ kind: "message", id: seq, text });
  if (run.limits) thread.goal = [...thread.goal.slice(0, run.purpose === "compaction" ? 0 : 1), seq];
  if (run.purpose === "compaction") run.purpose = undefined;
  run.unheard = true;
  run.failingCalls.clear();
  if (run.status === "waiting") run.status = "queued";
  // It withdraws the run's open asks, so that "wrong order!" is heard before the refund goes out.
  const firstAsk = run === thread.runs[0] ? thread.calls.findIndex(isAsking) : -1;
  if (firstAsk >= 0) judgeAgain(thread, (call) => thread.calls.indexOf(call) >= firstAsk);
}

function releaseHeld(thread: ThreadState, run: RunState): void {
  if (run.held.length === 0) return;
  thread.speaker = run.person;
  thread.goal = run.held.filter((_, index, { length }) => index === 0 || index === length - 1).map(({ id }) => id);
  thread.unsent.push(...run.held.splice(0));
}

function startRun(thread: ThreadState, run: RunState, { limits }: EventOf<"run.started">): void {
  releaseHeld(thread, run);
  run.status = "running";
  run.limits = limits;
}

function addNote(thread: ThreadState, run: RunState, { seq, kind, text }: EventOf<"note.added">): void {
  // A run that is stopped before it starts still leaves its message, ahead of the note that says so.
  if (kind === "stopped") releaseHeld(thread, run);
  if (kind === "person") thread.speaker = run.person;
  if (kind === "date") thread.dateNote = text;
  if (kind === "goal") run.remindAt = run.requestCount + limits.requestsBetweenReminders;
  if (kind === "wrap-up") run.wrapUp = "told";
  if (kind === "renewed") run.wrapUp = "untold";
  if (kind === "uploads") thread.uploads.clear();
  if (kind === "settled") for (const doubt of thread.doubts) doubt.noted = doubt.happened !== null;
  if (kind === "repeating") {
    const repeat = [...run.failingCalls.values()].find(needsRepeatNote);
    if (repeat) repeat.noted = true;
  }
  thread.unsent.push({ kind: "note", id: seq, topic: kind, text });
}
