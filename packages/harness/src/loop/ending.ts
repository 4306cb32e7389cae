import type { Draft, DraftOf, PartialReply } from "../journal/events";
import type { Failure } from "../journal/values";
import { chargeInFull } from "../money/charge";
import type { Ending } from "./next-move";
import { stoppedNote } from "./notes";
import { prefaceOf, unknownOutcomeText } from "./results";
import type { RetryPlan } from "./retry";
import { type CallState, openCalls, type RunState } from "./state";
import type { Writer } from "./writer";

export const stoppedFailure: Failure = { kind: "stopped", message: "Stopped." };
export const interruptedFailure: Failure = {
  kind: "interrupted",
  message: "The worker went away while this request was open.",
};
export const handoverFailure: Failure = {
  kind: "handover",
  message: "The worker was shut down while this request was open.",
};

/** Ends the run and leaves the thread fit to go on: no request stays open, and every call gets its result. */
export function commitEnding(writer: Writer, run: RunState, ending: Ending): Promise<boolean> {
  abandonRequest(writer, run, { failure: ending.status === "stopped" ? stoppedFailure : interruptedFailure });
  const drafts: Draft[] = openCalls(writer.thread).map((call) => ({
    type: "call.ended",
    runId: run.id,
    callId: call.block.id,
    ...resultOfCutShort(call),
  }));
  if (ending.status === "stopped" && run.purpose !== "compaction")
    drafts.push({ type: "note.added", runId: run.id, ...stoppedNote });
  return writer.commit([...drafts, { type: "run.ended", runId: run.id, ...ending }], { release: true });
}

/** Closes the request that an earlier worker left open, if there is one. What it cost is unknown, so it counts in full. */
export function abandonRequest(writer: Writer, run: RunState, plan: RetryPlan): void {
  if (run.latest?.status !== "open") return;
  const partial = writer.inheritedPartial;
  writer.record({
    type: "request.failed",
    runId: run.id,
    request: run.requestCount,
    durationMs: 0,
    ...chargeInFull(run.latest.need),
    ...keptOf(partial?.runId === run.id && partial.request === run.requestCount ? partial : null),
    ...plan,
  });
}

export function keptOf(
  partial: PartialReply | null,
): Pick<DraftOf<"request.failed">, "partialText" | "partialThinking"> {
  return { partialText: partial?.text ?? "", partialThinking: partial?.thinking || undefined };
}

function resultOfCutShort(call: CallState): Pick<DraftOf<"call.ended">, "status" | "text" | "action"> {
  if (call.sent) return { status: "unknown", text: prefaceOf(call) + unknownOutcomeText, action: "unknown" };
  if (call.hasDelegated) return { status: "stopped", text: subagentsStoppedText };
  const when = call.stage === "started" || call.staged ? "while this call was running" : "before this call ran";
  const text = `The run was stopped ${when}. The call changed nothing.`;
  return { status: "stopped", text, action: call.block.outside && "not_started" };
}

const subagentsStoppedText =
  "The run was stopped, and its subagents with it. None of their changes to files were kept, but what they had " +
  "already done in other systems stands.";
