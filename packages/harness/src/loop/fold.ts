import assert from "node:assert/strict";
import { weightOf, withoutImages } from "../context/images";
import type { ReplyBlock } from "../journal/blocks";
import type { EventOf, JournalEvent } from "../journal/events";
import { atMost } from "../money/need";
import { totalTokens } from "../money/price";
import { applyToCall, judgeAgain, settle } from "./fold-calls";
import { applyToFiles } from "./fold-files";
import {
  emptyThread,
  isAsking,
  needsRepeatNote,
  newCall,
  nextInput,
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

  if (event.type === "run.queued") {
    thread.runs.push(queuedRun(event.runId, event.person));
  } else if (event.type === "files.changed") {
    applyToFiles(thread, event);
  } else if (event.type === "call.settled") {
    settle(thread, event);
  } else {
    const run = thread.runs.find(({ id }) => id === event.runId);
    assert(run, `${event.type} names a run that is over or was never queued`);
    applyToRun(thread, run, event);
  }
}

type RunEvent = Exclude<JournalEvent, { type: "run.queued" | "files.changed" | "call.settled" }>;

function applyToRun(thread: ThreadState, run: RunState, event: RunEvent): void {
  switch (event.type) {
    case "thread.configured":
      thread.setup = { instructions: event.instructions, tools: event.tools };
      drawBoundary(thread);
      break;
    case "context.edited":
      if (event.edit === "images-dropped") dropSentImages(thread);
      drawBoundary(thread);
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
      break;
    case "run.delayed":
      run.delay = event.reason;
      break;
    case "run.paused":
      run.status = "paused";
      break;
    case "run.woken":
      run.status = "queued";
      break;
    case "run.resumed":
      run.status = "queued";
      run.used = nothingUsed();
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
    case "call.ended":
      applyToCall(thread, run, event);
      break;
    default:
      event satisfies never;
  }
}

/** Thinking is signed over everything before it, so it cannot be sent again once any of that has changed. */
function drawBoundary(thread: ThreadState): void {
  thread.turns = thread.turns.map((turn) =>
    turn.role === "assistant" ? { ...turn, blocks: turn.blocks.filter(({ type }) => type !== "reasoning") } : turn,
  );
  thread.measured = null;
}

function dropSentImages(thread: ThreadState): void {
  thread.turns = withoutImages(thread.turns);
  thread.images = thread.calls.flatMap(({ result }) => result?.images ?? []);
}

function addMessage(thread: ThreadState, run: RunState, { text }: EventOf<"message.added">): void {
  (run.limits ? thread.unsent : run.held).push({ type: "text", origin: "person", text });
  thread.chars.people += text.length;
  run.unheard = true;
  run.failingCalls.clear();
  if (run.status === "waiting") run.status = "queued";
  // It withdraws the run's open asks, so that "wrong order!" is heard before the refund goes out.
  const firstAsk = run === thread.runs[0] ? thread.calls.findIndex(isAsking) : -1;
  if (firstAsk >= 0) judgeAgain(thread, (call) => thread.calls.indexOf(call) >= firstAsk);
}

function releaseHeld(thread: ThreadState, run: RunState): void {
  if (run.held.length > 0) thread.speaker = run.person;
  thread.unsent.push(...run.held.splice(0));
}

function startRun(thread: ThreadState, run: RunState, { limits }: EventOf<"run.started">): void {
  releaseHeld(thread, run);
  run.status = "running";
  run.limits = limits;
}

function addNote(thread: ThreadState, run: RunState, { kind, text }: EventOf<"note.added">): void {
  // A run that is stopped before it starts still leaves its message, ahead of the note that says so.
  if (kind === "stopped") releaseHeld(thread, run);
  if (kind === "person") thread.speaker = run.person;
  if (kind === "date") thread.dateNote = text;
  if (kind === "uploads") thread.uploads.clear();
  if (kind === "settled") for (const doubt of thread.doubts) doubt.noted = doubt.happened !== null;
  if (kind === "repeating") {
    const repeat = [...run.failingCalls.values()].find(needsRepeatNote);
    if (repeat) repeat.noted = true;
  }
  thread.unsent.push({ type: "text", origin: "harness", text });
}

function startRequest(thread: ThreadState, run: RunState, event: EventOf<"request.started">): void {
  const blocks = nextInput(thread);
  if (blocks.length > 0) thread.turns.push({ role: "user", blocks });
  thread.calls = [];
  thread.unsent = [];
  thread.doubts = thread.doubts.filter(({ noted }) => !noted);
  run.unheard = false;
  run.delay = null;
  run.requestCount = event.request;
  run.used.requests += 1;
  run.movedBy = event.movedBy ?? null;
  const { provider, model, inputTokens, maxTokens, price } = event;
  run.latest = {
    status: "open",
    model: `${provider}/${model}`,
    weight: weightOf(event),
    need: { inputTokens, maxTokens, price },
  };
}

function takeReply(thread: ThreadState, run: RunState, event: EventOf<"request.replied">): void {
  if (event.usage && !event.estimated && run.latest?.status === "open") {
    thread.measured = { model: run.latest.model, weight: run.latest.weight, tokens: totalTokens(event.usage) };
  }
  countSpending(run, event);
  addReply(thread, event.blocks);
  thread.replyUnfinished = event.stop === "unfinished";
  run.latest = { status: "replied", stop: event.stop };
  run.failedAttempts = 0;
  run.cutReplies = event.stop === "cut" ? run.cutReplies + 1 : 0;
  run.used.workedMs += event.durationMs;
}

/** The run's limits are a person's last look before it goes on, so against them an estimate counts at its worst case. */
function countSpending({ used, latest }: RunState, outcome: EventOf<"request.replied" | "request.failed">): void {
  const worst = outcome.estimated && latest?.status === "open" ? latest.need : null;
  used.microUsd += (worst ? atMost(worst, "usd") : outcome.costMicroUsd) ?? 0;
  used.tokens += (worst ? atMost(worst, "tokens") : outcome.usage && totalTokens(outcome.usage)) ?? 0;
}

function takeFailure(thread: ThreadState, run: RunState, event: EventOf<"request.failed">): void {
  const { failure, retryInMs, partialText } = event;
  // The person has read this much, so the model should know that it said it.
  if (failure.kind === "stopped" && partialText.trim()) addReply(thread, [{ type: "text", text: partialText }]);
  countSpending(run, event);
  run.latest = { status: "failed", failure, retryAt: retryInMs === undefined ? null : event.at + retryInMs };
  // However many restarts a long reply meets, they must not fail its run.
  if (failure.kind !== "handover") run.failedAttempts += 1;
  run.used.workedMs += event.durationMs + (retryInMs ?? 0);
}

function addReply(thread: ThreadState, blocks: ReplyBlock[]): void {
  thread.turns.push({ role: "assistant", blocks });
  thread.replyUnfinished = false;
  for (const block of blocks) {
    if (block.type === "text" || block.type === "reasoning") thread.chars.replies += block.text.length;
    if (block.type !== "call") continue;
    thread.chars.replies += block.name.length + block.input.length;
    thread.calls.push(newCall(block));
    thread.callIds.add(block.id);
  }
}
