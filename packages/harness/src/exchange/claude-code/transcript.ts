import { type Draft, type DraftOf, textOf } from "../../journal";
import { limits } from "../../limits";
import { costMicroUsd, promptTokens } from "../../money/price";
import { describeAnthropicModel } from "../../providers/anthropic/catalog";
import { encodeRequest } from "../../providers/anthropic/encode";
import { byteLength } from "../../providers/model";
import {
  countIn,
  type Imported,
  type Importer,
  type Keyed,
  type Line,
  maskedThroughout,
  pastLimit,
  tooManyMessages,
} from "../lines";
import { contentsOf, type History, withInput, withReply } from "./history";
import { type Input, type Reply, type Step, stepsOf, titleOf } from "./steps";

const provider = "claude-code";

/** A transcript has the messages, but neither the instructions and tools nor the requests, which are rebuilt from it. */
export function readTranscript(lines: Line[], importer: Importer): Imported {
  const skipped = new Map<string, number>();
  const steps = stepsOf(lines, skipped);
  requireFewMessages(steps);
  const title = lines.flatMap(({ record }) => titleOf(record) ?? []).at(-1) ?? null;
  return { format: "claude-code", title, skipped, entries: new Retelling(importer, skipped).of(steps) };
}

/** Counted ahead, since rebuilding that many would take a minute before it came to the limit. */
function requireFewMessages(steps: Step[]): void {
  const lengths = new Map<Step | null, number>();
  let sent = 0;
  for (const step of steps) {
    const before = lengths.get(step.after) ?? 0;
    lengths.set(step, step.kind === "compaction" ? 0 : before + 1);
    if (step.kind === "reply") sent += before;
    if (sent > limits.importedMessagesMax) throw tooManyMessages(step.line);
  }
}

type Ending = Pick<DraftOf<"run.ended">, "status" | "reason" | "message">;

interface Run {
  runId: string;
  requests: number;
  /** How it ends if nothing more comes of it. Null while a reply is due. */
  ending: Ending | null;
  calls: Set<string>;
}

/** Tells a transcript's steps as the events that they would have been here. */
class Retelling {
  private readonly told: Keyed[] = [];
  private history: History | null = null;
  private edit: DraftOf<"context.trimmed">["edit"] | null = null;
  private run: Run | null = null;
  private runs = 0;
  /** Blocks that requests have gathered into turns. Going back to one point again and again gathers the same anew. */
  private gathered = 0;
  private now = { line: 0, at: 0 };
  private repliedAt = 0;
  private model = "unknown";
  private unseenChars: number | undefined;

  constructor(
    private readonly importer: Importer,
    private readonly skipped: Map<string, number>,
  ) {}

  *of(steps: Step[]): Generator<Keyed> {
    const histories = new Map<Step | null, History | null>();
    this.now.at = steps.find(({ at }) => at > 0)?.at ?? 0;
    for (const [index, step] of steps.entries()) {
      this.now.line = step.line;
      const from = histories.get(step.after) ?? null;
      if (from !== this.history) [this.history, this.edit] = [from, "rewound"];
      if (step.kind === "compaction") [this.history, this.edit] = [null, "compacted"];
      if (step.kind === "input") for (const input of step.inputs) this.take(input, step.at);
      if (step.kind === "reply") this.request(step, step.at);
      histories.set(step, this.history);
      if (index === steps.length - 1 && this.run?.ending) this.endRun();
      yield* this.told.splice(0);
    }
  }

  private tell(draft: Draft, more?: Partial<Keyed>): void {
    this.told.push({ ...this.now, draft, ...more });
  }

  private passTo(at: number): void {
    this.now.at = Math.max(this.now.at, at);
  }

  /** The run that is under way, or else a new one. */
  private runAt(at: number): Run {
    if (this.run?.ending) this.endRun();
    this.passTo(at);
    if (this.run) return this.run;
    this.run = { runId: `${++this.runs}`, requests: 0, ending: null, calls: new Set() };
    this.tell({ type: "run.queued", runId: this.run.runId, person: this.importer.person });
    return this.run;
  }

  private endRun(): void {
    if (!this.run) return;
    const { runId, calls, ending } = this.run;
    const text = "The transcript has no result for this call.";
    for (const callId of calls) this.tell({ type: "call.ended", runId, callId, status: "stopped", text });
    this.tell({ type: "run.ended", runId, status: "stopped", ...ending });
    this.run = null;
  }

  private take(input: Input, at: number): void {
    const { text, masked } = this.importer.mask(input.text);
    const said = { text, masked: masked || undefined };
    if (input.type === "result") {
      this.history = withInput(this.history, { ...input, text });
      this.takeResult({ ...input, ...said }, at);
      return;
    }
    this.history = withInput(this.history, {
      type: "text",
      origin: input.type === "note" ? "harness" : "person",
      text,
    });
    if (input.type === "message") {
      if (this.run && this.run.calls.size > 0) this.endRun();
      this.tell({ type: "message.added", runId: this.runAt(at).runId, person: this.importer.person, ...said });
    } else if (text.startsWith("[Request interrupted") && this.run) this.run.ending = { status: "stopped" };
    // What follows an answer unasked is the start of the next run.
    else if (this.run?.ending) this.endRun();
    if (!this.run?.ending) this.passTo(at);
  }

  private takeResult({ callId, isError, text, masked }: Input & { type: "result"; masked?: number }, at: number): void {
    if (!this.run?.calls.delete(callId)) {
      countIn(this.skipped, "result without a call");
      return;
    }
    this.passTo(at);
    const outcome = isError ? failureOf(text) : ({ status: "ok" } as const);
    const durationMs = this.now.at - this.repliedAt;
    this.tell({ type: "call.ended", runId: this.run.runId, callId, text, masked, durationMs, ...outcome });
  }

  private request(reply: Reply, at: number): void {
    const run = this.runAt(this.now.at);
    const ref = { runId: run.runId, request: ++run.requests };
    if (!reply.isError) this.model = reply.model;
    const { id, contextTokens: window, price } = describeAnthropicModel({ id: this.model });
    const blocks = maskedThroughout(reply.blocks, this.importer.mask);
    const { usage, requestId: providerRequestId } = reply;
    const inputTokens = usage ? promptTokens(usage) : 0;
    const contextTokens = Math.max(window, inputTokens);
    if (ref.request === 1) {
      const setup = { agent: { name: "Claude Code", version: 0 }, model: { provider, id, contextTokens } };
      this.tell({ type: "run.started", runId: run.runId, ...setup, limits: { requests: 0, minutes: 0 } });
    }
    if (this.edit) this.tell({ type: "context.trimmed", runId: run.runId, edit: this.edit });
    this.edit = null;

    const { turns, makeup: seen } = contentsOf(this.history);
    this.gathered += turns.at(-1)?.role === "user" ? (turns.at(-1)?.blocks.length ?? 0) : 0;
    if (this.gathered > limits.importedBlocksMax) throw pastLimit(this.now.line, limits.importedBlocksMax, "blocks");
    // What the first request was charged for beyond its messages must have been its instructions and tools.
    if (inputTokens > 0)
      this.unseenChars ??= Math.max(
        0,
        inputTokens * limits.charsPerTokenTypical - seen.people - seen.replies - seen.results,
      );
    const makeup = { ...seen, instructions: this.unseenChars ?? 0 };
    // The first piece holds settings, of which only the model is known.
    const body = encodeRequest(id, { instructions: "", tools: [], turns }, 0).with(0, `{"model":${JSON.stringify(id)}`);
    const size = { inputTokens, contextTokens, maxTokens: 0, bytes: byteLength(body), messages: turns.length, makeup };
    const sent = { ...ref, provider, model: id, price, holdMicroUsd: null, reconstructed: true } as const;
    this.tell({ type: "request.started", ...sent, ...size }, { body });

    const outcome = { ...ref, providerRequestId, durationMs: Math.max(0, at - this.now.at) };
    this.passTo(at);
    this.repliedAt = this.now.at;
    if (reply.isError) {
      const message = textOf(blocks);
      const failure = { kind: "rejected", message } as const;
      this.tell({ type: "request.failed", ...outcome, costMicroUsd: 0, failure, partialText: "" });
      run.ending = { status: "failed", reason: "provider", message };
      return;
    }
    const cost = { usage, costMicroUsd: usage && price ? costMicroUsd(usage, price) : null };
    const { stopReason = "" } = reply;
    const stop = stopReason === "max_tokens" ? "cut" : "end";
    this.tell({ type: "request.replied", ...outcome, ...cost, blocks, stop, stopReason });
    this.history = withReply(this.history, blocks);
    for (const block of blocks) {
      if (block.type !== "call") continue;
      run.calls.add(block.id);
      this.tell({ type: "call.started", runId: run.runId, callId: block.id });
    }
    run.ending = run.calls.size === 0 ? { status: "done" } : null;
  }
}

function failureOf(text: string): Pick<DraftOf<"call.ended">, "status" | "invalid"> {
  if (/^(?:The user doesn't want to|Permission to use .{1,500} denied)/.test(text)) return { status: "denied" };
  if (/^(?:<tool_use_error>)?InputValidationError/.test(text)) return { status: "error", invalid: "arguments" };
  if (/^(?:<tool_use_error>)?Error: No such tool/.test(text)) return { status: "error", invalid: "tool" };
  return { status: "error" };
}
