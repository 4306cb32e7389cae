import assert from "node:assert/strict";
import { type Context, makeupOf } from "../context/context";
import { expectedTokensIfCut } from "../context/prompt-cut";
import type { ReplyBlock } from "../journal/blocks";
import type { Delta, DraftOf, PartialReply } from "../journal/events";
import { limits } from "../limits";
import { type Charge, chargeFor } from "../money/charge";
import { atMost, type Need } from "../money/need";
import { type Body, type Exchange, type Model, type Replied, refOf } from "../providers/model";
import type { Tool } from "../tools/tool";
import { type Afforded, afford } from "./afford";
import type { NextRequest } from "./body";
import { handoverFailure, keptOf, stoppedFailure } from "./ending";
import { planRetry } from "./retry";
import type { Step } from "./step";

/** `over`: it failed, or a message or a stop came in before it could start. */
export type Made = Extract<Afforded, { kind: "blocked" }> | { kind: "replied"; reply: Replied } | { kind: "over" };

/** Saves one request, sends it and records how it went. */
export async function makeRequest(step: Step, next: NextRequest): Promise<Made> {
  const { thread, run, writer } = step;
  const { context, on, purpose } = next;
  assert(context.turns.at(-1)?.role === "user" || thread.replyUnfinished, "The context ends with the model's own turn");
  const afforded = await afford(step, next);
  if (afforded.kind === "blocked") return afforded;

  const { model, need, movedBy } = afforded;
  const { body, ...size } = on(model, need.maxTokens);
  const fallbackFor = run.fallbackFor ?? undefined;
  const ref = { runId: run.id, request: run.requestCount + 1 };
  const partial: PartialReply = { ...ref, text: "", thinking: "" };
  // Commit first: nothing goes to a provider that is not on record.
  const saved = await writer.commit(
    [
      {
        type: "request.started",
        ...ref,
        provider: model.provider,
        model: model.id,
        format: model.format === "anthropic" ? undefined : model.format,
        fallbackFor: fallbackFor === refOf(model) ? undefined : fallbackFor,
        purpose,
        movedBy,
        contextTokens: model === step.model && !fallbackFor ? undefined : model.contextTokens,
        ...need,
        ...size,
        messages: context.turns.length,
        makeup: makeupOf(context),
        holdMicroUsd: atMost(need, "usd"),
      },
    ],
    { attachment: { kind: "body", body }, partial: { ...partial } },
  );
  if (!saved) {
    await step.budget.release(ref);
    return { kind: "over" };
  }
  const exchange = await send(step, { model, need, body, context, purpose }, partial);
  return exchange.ok ? { kind: "replied", reply: exchange } : { kind: "over" };
}

interface Sent {
  model: Model;
  need: Need;
  body: Body;
  context: Context;
  purpose: NextRequest["purpose"];
}

async function send(step: Step, request: Sent, partial: PartialReply): Promise<Exchange> {
  const { run, attendant, pacer, clock } = step;
  let textAt: number | undefined;
  let streamingMs = 0;
  function onDelta(type: Delta["type"], text: string): void {
    const field = type === "text.delta" ? "text" : "thinking";
    // A summary is not addressed to anyone, and half of one is of no use.
    if (!request.purpose) {
      step.onDelta({ type, runId: run.id, request: partial.request, offset: partial[field].length, text });
      partial[field] += text;
    }
    const now = field === "text" ? clock.now() : undefined;
    if (now && textAt) streamingMs += Math.min(now - textAt, limits.replyInFlightMs);
    textAt = now;
  }

  const startedAt = clock.now();
  const exchange = await attendant.during(
    (signal) => request.model.send(request.body, { signal, onDelta }),
    () => ({ ...partial }),
  );
  const durationMs = Math.max(0, clock.now() - startedAt);
  // Before the slot is given up, or its next holder would walk into the same limit.
  if (!exchange.ok && exchange.httpStatus === 429) await pacer.slowDown(exchange.retryAfterMs);
  await pacer.leave();
  const charge = chargeFor(request.need, exchange, Math.max(0, durationMs - streamingMs));
  recordExchange(step, { ...request, exchange }, partial, { durationMs, ...charge });
  return exchange;
}

function recordExchange(
  step: Step,
  request: Sent & { exchange: Exchange },
  partial: PartialReply,
  spent: Charge & { durationMs: number },
): void {
  const { thread, run, writer, tools, mask } = step;
  const { exchange, purpose } = request;
  const { received, httpStatus, providerRequestId, firstByteMs, usage } = exchange;
  const outcome = {
    runId: run.id,
    request: run.requestCount,
    httpStatus,
    providerRequestId,
    firstByteMs,
    usage,
    ...spent,
  };
  const attachment = { kind: "reply", received } as const;

  if (exchange.ok) {
    const { stop, stopReason } = exchange;
    const given = purpose ? exchange.blocks.filter(({ type }) => type !== "call") : exchange.blocks;
    const blocks = withUsableCallIds(given, thread.callIds).map((block) => labelled(block, tools));
    writer.record(
      { type: "request.replied", ...outcome, blocks, stop, stopReason, promptCut: cutOf(step, request) },
      attachment,
    );
    return;
  }
  // The model only knows that it was aborted. Whether a person did that, or a shutdown, is known here.
  const aborted = run.stopping ? stoppedFailure : handoverFailure;
  const { kind, message } = exchange.failure.kind === "stopped" || run.stopping ? aborted : exchange.failure;
  const failure = { kind, message: mask(message).text };
  // A summary that fails on the cheaper model is tried on the run's own first.
  const canFallBack = step.fallback !== null && (!purpose || request.model !== step.cheaperModel);
  const plan = planRetry(thread, run, { ...exchange, failure }, canFallBack);
  writer.record({ type: "request.failed", ...outcome, ...keptOf(partial), ...plan }, attachment);
  if (kind === "signature" && plan.retryInMs !== undefined) {
    writer.record({ type: "context.trimmed", runId: run.id, edit: "reasoning-dropped" });
  }
}

/** Anthropic refuses a prompt that is too long, so only the other format is watched. */
function cutOf(
  { thread: { measured, gauge } }: Step,
  request: Sent & { exchange: Exchange },
): DraftOf<"request.replied">["promptCut"] {
  const { model, context, purpose, exchange } = request;
  if (model.format === "anthropic" || !exchange.usage || exchange.estimated) return undefined;
  const tokensBefore = !purpose && measured?.model === refOf(model) ? (gauge?.tokens ?? null) : null;
  const expectedTokens = expectedTokensIfCut(context, exchange.usage, tokensBefore);
  return expectedTokens === null ? undefined : { expectedTokens };
}

/** An id that is malformed or was used before would make the provider refuse every later request of the thread. */
function withUsableCallIds(blocks: ReplyBlock[], earlier: ReadonlySet<string>): ReplyBlock[] {
  const taken = new Set<string>();
  return blocks.map((block) => {
    if (block.type !== "call") return block;
    const stem = block.id.replace(/[^\w-]/g, "_").slice(0, 200) || "call";
    let id = stem;
    for (let n = 2; earlier.has(id) || taken.has(id); n++) id = `${stem}_${n}`;
    taken.add(id);
    return { ...block, id };
  });
}

/** Says in the reply itself what its calls are, since a run can be stopped before the gate has seen them. */
function labelled(block: ReplyBlock, tools: readonly Tool[]): ReplyBlock {
  if (block.type !== "call") return block;
  const tool = tools.find(({ name }) => name === block.name);
  return {
    ...block,
    ...(tool?.ruleName && { tool: tool.ruleName }),
    ...(tool?.effect === "outside" && { outside: true }),
  };
}
