import type { DraftOf } from "../journal/events";
import { limits } from "../limits";
import { secretPlaceholder } from "../masking/mask";
import type { FileWrite, ToolOutput } from "../tools/tool";
import { type CallState, openCalls, type ThreadState } from "./state";
import type { Step } from "./step";

export type Result = Omit<ToolOutput, "isError"> & Pick<DraftOf<"call.ended">, "status" | "durationMs" | "untrusted">;

export const unknownOutcomeText =
  "The call was sent, but no answer came, so its outcome is unknown: it may or may not have taken effect. " +
  "Check, if you can, and tell the person. Calling this tool again will need their approval.";

/** Every result enters the journal here: masked, then cut to size, and together with the files that it wrote. */
export function recordResult({ thread, run, writer, mask, overflow }: Step, call: CallState, given: Result): void {
  const result = unlessOvertaken(thread, given);
  const { status, summary, durationMs, paging } = result;
  const whole = mask(result.text).text.toWellFormed();
  const kept = keepStart(whole, roomFor(thread));
  const totalChars = Math.max(whole.length, paging?.totalChars ?? 0);
  const writes: FileWrite[] = [...(result.changes ?? [])];

  let text = kept.trim() ? kept : "(no output)";
  if (kept.length < totalChars) {
    const spill = paging ? null : overflow?.(call.block.id, whole, kept.length);
    if (spill) writes.push(spill.change);
    const advice = paging?.advice(kept.length) ?? spill?.advice ?? "Ask for less at once to see the rest.";
    text = `${kept}\n[Cut: this is the first ${kept.length} of ${totalChars} characters. ${advice}]`;
  }

  const ofCall = { runId: run.id, callId: call.block.id };
  if (writes.length > 0) {
    const changes = writes.map(({ path, sha256, bytes }) => ({ path, sha256, bytes }));
    writer.record({ type: "files.changed", ...ofCall, changes }, { kind: "files", writes });
  }
  writer.record({
    type: "call.ended",
    ...ofCall,
    status,
    text: prefaceOf(call) + text,
    summary: summary && mask(summary).text,
    durationMs,
    uncutChars: kept.length < totalChars ? totalChars : undefined,
    // Counted in the text, because a tool may have masked it already.
    masked: kept.split(secretPlaceholder).length - 1 || undefined,
    untrusted: result.untrusted,
    action: actionOf(call, result),
  });
}

/** What an approver changed or said. Without it, the model would take the result for that of its own arguments. */
export function prefaceOf({ block, stage, input, grants }: CallState): string {
  const fate = stage === "started" ? "These were used instead" : "What follows is about these, not yours";
  const edit = `[An approver changed the arguments. ${fate}: ${keepStart(input, limits.editedInputShownCharsMax)}]\n`;
  const notes = grants.flatMap(({ note }) => (note ? `[The approver's note: ${JSON.stringify(note)}]\n` : []));
  return (input === block.input ? "" : edit) + notes.join("");
}

function actionOf({ block, sent }: CallState, { status, delivery }: Result): DraftOf<"call.ended">["action"] {
  if (!sent) return block.outside && "not_started";
  if (status === "unknown") return "unknown";
  return delivery === "unsent" ? "not_started" : "done";
}

/** A write must not replace what a person has put there since the model last heard of the workspace. */
function unlessOvertaken({ uploads }: ThreadState, result: Result): Result {
  const overtaken = result.changes?.find(({ path }) => uploads.has(path));
  if (!overtaken) return result;
  const text = `The person has just changed ${JSON.stringify(overtaken.path)}, so this call changed nothing. Look at it again first.`;
  return { status: "error", text, summary: "File changed meanwhile", durationMs: result.durationMs };
}

/** What the reply's finished calls have left over, less a little for each call that is still to come. */
function roomFor(thread: ThreadState): number {
  const used = thread.calls.reduce((sum, { result }) => sum + (result?.text.length ?? 0), 0);
  const left = limits.replyResultsCharsMax - used - (openCalls(thread).length - 1) * limits.resultCharsMin;
  return Math.min(limits.resultCharsMax, Math.max(limits.resultCharsMin, left));
}

/** Never ends in the first half of a surrogate pair. */
function keepStart(text: string, chars: number): string {
  const start = text.slice(0, chars);
  return start.isWellFormed() ? start : start.slice(0, -1);
}
