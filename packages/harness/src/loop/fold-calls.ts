import assert from "node:assert/strict";
import type { EventOf } from "../journal/events";
import { callFingerprint } from "../tools/arguments";
import { type CallState, openCalls, type RunState, type ThreadState } from "./state";

type CallEvent = EventOf<
  "call.judged" | "call.asked" | "call.decided" | "call.started" | "call.staged" | "call.delegated" | "call.ended"
>;

export function applyToCall(thread: ThreadState, run: RunState, event: CallEvent): void {
  const call = thread.calls.find(({ block }) => block.id === event.callId);
  assert(call, `${event.callId} is not a call of the latest reply`);
  switch (event.type) {
    case "call.judged":
      // A call that is not cleared has its ask or its refusal in the same commit.
      call.judged = event;
      call.stage = "cleared";
      break;
    case "call.asked":
      call.stage = "asking";
      call.approval = { asked: event, decided: null };
      break;
    case "call.decided":
      decide(run, call, event);
      break;
    case "call.started":
      call.stage = "started";
      call.sent = event.outside === true;
      run.workingSince = event.at;
      if (!thread.firstUsedAt.has(call.block.name)) thread.firstUsedAt.set(call.block.name, event.at);
      break;
    case "call.staged":
      call.staged = { ...event };
      call.stage = "new";
      break;
    case "call.delegated":
      call.hasDelegated = true;
      break;
    case "call.ended":
      endCall(thread, run, call, event);
      break;
    default:
      event satisfies never;
  }
}

export function judgeAgain(thread: ThreadState, which: (call: CallState) => boolean): void {
  for (const call of openCalls(thread).filter(which)) call.stage = "new";
}

export function settle(thread: ThreadState, { callId, happened }: EventOf<"call.settled">): void {
  const doubt = thread.doubts.find(({ block }) => block.id === callId);
  if (doubt) doubt.happened = happened;
}

function decide(run: RunState, call: CallState, event: EventOf<"call.decided">): void {
  // An answer counts only for the question that is open.
  if (call.stage !== "asking" || call.approval?.asked.approvalId !== event.approvalId) return;
  call.approval.decided = event;
  call.input = event.input ?? call.input;
  // Other arguments make other changes.
  if (event.input !== undefined) call.staged = null;
  if (event.decision === "approve")
    call.grants.push({ asked: call.approval.asked, input: call.input, note: event.note });
  call.stage = "new";
  if (run.status === "waiting") run.status = "queued";
}

function endCall(thread: ThreadState, run: RunState, call: CallState, event: EventOf<"call.ended">): void {
  const { text, images, saw, untrusted } = event;
  call.result = { text, isError: event.status !== "ok", ...(images && { images }), ...(untrusted && { untrusted }) };
  for (const { path, sha256 } of saw ?? []) thread.seen.set(path, sha256);
  run.used.microUsd += event.spent?.microUsd ?? 0;
  run.used.tokens += event.spent?.tokens ?? 0;

  if (event.status === "unknown") {
    thread.doubts.push({ block: call.block, seq: event.seq, happened: null, noted: false });
  }

  // Overlapping calls count their time once, and the wait for a crashed worker's successor is not counted.
  run.used.workedMs += Math.max(0, Math.min(event.durationMs ?? 0, event.at - run.workingSince));
  run.workingSince = event.at;

  const fingerprint = callFingerprint(call.block);
  if (event.replayed) thread.replayed.set(fingerprint, (thread.replayed.get(fingerprint) ?? 0) + 1);
  if (event.status === "ok") {
    run.failingCalls.delete(fingerprint);
  } else {
    const failing = run.failingCalls.get(fingerprint) ?? { tool: call.block.name, count: 0, noted: false };
    run.failingCalls.set(fingerprint, { ...failing, count: failing.count + 1 });
  }
}
