import { createHash } from "node:crypto";
import { keepStart } from "../context/words";
import type { Draft } from "../journal/events";
import type { Content } from "../journal/store";
import type { CallResult, FileChange } from "../journal/values";
import { limits } from "../limits";
import { secretPlaceholder } from "../masking/mask";
import type { FileWrite, ToolOutput } from "../tools/tool";
import { overtakenAmong } from "./fold-files";
import type { Provenance } from "./provenance";
import { type CallState, openCalls, type Staged, type ThreadState } from "./state";
import type { Step } from "./step";

export type Result = Omit<ToolOutput, "isError" | "untrusted"> &
  Pick<CallResult, "status" | "durationMs" | "invalid"> & {
    untrusted?: Provenance;
    /** The harness's own words after `text`, which are kept as `before` is. */
    after?: string;
    /** Nobody has judged its changes yet. */
    isUnjudged?: boolean;
  };

export const unknownOutcomeText =
  "The call was sent, but no answer came, so its outcome is unknown: it may or may not have taken effect. " +
  "Check, if you can, and tell the person. Calling this tool again will need their approval.";

/**
 * Every result enters the journal here: masked, cut to size, and together with the files that it wrote. Changes that
 * can still be refused are only staged.
 */
export function recordResult(step: Step, call: CallState, given: Result): void {
  const { thread, run, writer } = step;
  const overtaken = overtakenAmong(given.changes ?? [], thread);
  const checked = withRoomForImages(thread, overtaken ? overtakenResult(overtaken, given) : given);
  const { changes = [], isUnjudged } = checked;
  const { result, overflow } = fit(step, call, checked);
  const writes = overflow ? [...changes, overflow] : changes;
  const ofCall = { runId: run.id, callId: call.block.id };

  if (changes.some(({ folder }) => isUnjudged || folder)) {
    const staged = { changes: changes.map(asChange), overflow: overflow && asChange(overflow), result };
    writer.record({ type: "call.staged", ...ofCall, ...staged }, { kind: "contents", contents: contentsOf(writes) });
    return;
  }
  if (writes.length > 0) {
    writer.record({ type: "files.changed", ...ofCall, changes: writes.map(asChange) }, { kind: "files", writes });
  }
  const shown = (checked.images ?? []).map((image) => ({ ...image, sha256: sha256Of(image.content) }));
  for (const { sha256, content } of shown) step.pictures.set(sha256, content);
  const images = shown.map(({ sha256, mediaType, content }) => ({ sha256, mediaType, bytes: content.length }));
  writer.record(
    { type: "call.ended", ...ofCall, ...prefaced(call, result), ...(shown[0] && { images }) },
    shown[0] && { kind: "contents", contents: shown },
  );
}

/** Makes a call's staged changes, all or none, and ends it. A commit that the inbox holds up leaves them staged. */
export async function keepStaged(step: Step, call: CallState, staged: Staged): Promise<void> {
  const { runId, callId, changes, overflow, result, overtaken } = staged;
  if (overtaken) return recordResult(step, call, overtakenResult(overtaken, result));

  const writes = overflow ? [...changes, overflow] : changes;
  const drafts: Draft[] = [
    { type: "files.changed", runId, callId, changes: writes },
    { type: "call.ended", runId, callId, ...prefaced(call, result) },
  ];
  const outcome = await step.writer.attempt(drafts, { attachment: { kind: "files", writes } });
  if (outcome.kind !== "conflict") return;
  recordResult(step, call, unkept(result, outcome.reason, "Refused by the folder"));
}

function fit(
  { thread, mask, ...step }: Step,
  call: CallState,
  given: Result,
): { result: CallResult; overflow?: FileWrite } {
  const { status, summary, durationMs, paging, invalid, saw, replayed, spent, before = "", after = "" } = given;
  const whole = mask(given.text).text.toWellFormed();
  const kept = keepStart(whole, roomFor(thread, step.model.contextTokens));
  const totalChars = Math.max(whole.length, paging?.totalChars ?? 0);
  const isCut = kept.length < totalChars;
  const spill = isCut && !paging ? step.overflow?.(call.block.id, whole, kept.length) : undefined;

  const body = isCut || kept.trim() ? kept : "(no output)";
  let text = before + body;
  if (isCut) {
    const advice = paging?.advice(kept.length) ?? spill?.advice ?? "Ask for less at once to see the rest.";
    text += `\n[Cut: this is the first ${kept.length} of ${totalChars} characters. ${advice}]`;
  }
  const quoted = { start: before.length, end: before.length + body.length, savedAs: spill?.change.path };
  const result: CallResult = {
    ...{ status, text: text + after, durationMs, invalid, saw, replayed, spent },
    untrusted: given.untrusted && { ...given.untrusted, ...quoted },
    summary: summary && mask(summary).text,
    uncutChars: isCut ? totalChars : undefined,
    empty: given.isEmpty || !kept.trim() || undefined,
    // Counted in the text, because a tool may have masked it already.
    masked: kept.split(secretPlaceholder).length - 1 || undefined,
    action: actionOf(call, given),
  };
  return { result, overflow: spill?.change };
}

export function asChange({ content: _content, ...change }: FileWrite): FileChange {
  return change;
}

function contentsOf(writes: readonly FileWrite[]): Content[] {
  return writes.flatMap(({ sha256, content }) => (sha256 && content ? [{ sha256, content }] : []));
}

function sha256Of(content: Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

function prefaced(call: CallState, { text, untrusted, ...result }: CallResult): CallResult {
  const preface = prefaceOf(call);
  const moved = untrusted && {
    ...untrusted,
    start: untrusted.start + preface.length,
    end: untrusted.end + preface.length,
  };
  return { ...result, text: preface + text, untrusted: moved };
}

/** What an approver changed or said. Without it, the model would take the result for that of its own arguments. */
export function prefaceOf({ block, stage, staged, input, grants }: CallState): string {
  const fate = stage === "started" || staged ? "These were used instead" : "What follows is about these, not yours";
  const edit = `[An approver changed the arguments. ${fate}: ${keepStart(input, limits.editedInputShownCharsMax)}]\n`;
  const notes = grants.flatMap(({ note }) => (note ? [`[The approver's note: ${JSON.stringify(note)}]\n`] : []));
  return (input === block.input ? "" : edit) + notes.join("");
}

function actionOf({ block, sent }: CallState, { status, delivery }: Result): CallResult["action"] {
  if (!sent) return block.outside && "not_started";
  if (status === "unknown") return "unknown";
  return delivery === "unsent" ? "not_started" : "done";
}

/** A write must not replace what a person has put there since the model last heard of the workspace. */
function overtakenResult(path: string, given: Unkept): Result {
  const text = `The person has just changed ${JSON.stringify(path)}, so this call changed nothing. Look at it again first.`;
  return unkept(given, text, "File changed meanwhile");
}

type Unkept = Pick<Result, "text" | "durationMs" | "spent" | "untrusted">;

/** For a call whose changes are not kept. What subagents have found, done and spent stands all the same. */
function unkept({ text, durationMs, spent, untrusted }: Unkept, why: string, summary: string): Result {
  if (!spent) return { status: "error", text: why, summary, durationMs };
  const before = `${why}\nNone of the changes to files that this report names were kept:\n`;
  return { status: "error", before, text, summary, durationMs, spent, untrusted };
}

function withRoomForImages({ calls }: ThreadState, result: Result): Result {
  if (!result.images) return result;
  const shown = calls.reduce((sum, call) => sum + (call.result?.images?.length ?? 0), 0);
  if (shown + result.images.length <= limits.replyImagesMax) return result;
  const text = `One reply's calls can return ${limits.replyImagesMax} pictures, and this one's did not fit. Make it again in your next reply.`;
  return { status: "error", text, summary: "Too many pictures at once", durationMs: result.durationMs };
}

/** What the reply's finished calls have left over, less a little for each call that is still to come. */
function roomFor(thread: ThreadState, contextTokens: number): number {
  const whole = Math.min(
    limits.replyResultsCharsMax,
    Math.floor(contextTokens * limits.replyResultsCharsPerWindowToken),
  );
  const used = thread.calls.reduce((sum, { result }) => sum + (result?.text.length ?? 0), 0);
  const left = whole - used - (openCalls(thread).length - 1) * limits.resultCharsMin;
  return Math.min(limits.resultCharsMax, Math.max(limits.resultCharsMin, left));
}
