import { buildContext, makeupOf } from "../context/context";
import type { ReplyBlock } from "../journal/blocks";
import type { Delta, PartialReply } from "../journal/events";
import { fitWithin, inputTokensAtMost, type Need, worstCaseMicroUsd } from "../money/budget";
import { costMicroUsd } from "../money/price";
import type { Body, Exchange } from "../providers/model";
import type { Tool } from "../tools/tool";
import { handoverFailure, keptOf, stoppedFailure } from "./ending";
import type { Pause } from "./next-move";
import { planRetry } from "./retry";
import type { Step } from "./step";

/** Saves one request, sends it and records how it went. Returns a pause instead when it cannot be afforded. */
export async function makeRequest(step: Step): Promise<Pause | null> {
  const { thread, run, writer, model } = step;
  const context = buildContext(thread);
  const atFullLength = model.prepare(context, model.maxOutputTokens);
  const need = await afford(step, {
    inputTokens: inputTokensAtMost(byteLength(atFullLength), thread.measured),
    maxTokens: model.maxOutputTokens,
    price: model.price,
  });
  if ("reason" in need) return need;

  const body = need.maxTokens === model.maxOutputTokens ? atFullLength : model.prepare(context, need.maxTokens);
  const partial: PartialReply = { runId: run.id, request: run.requestCount + 1, text: "", thinking: "" };
  // Commit first: nothing goes to a provider that is not on record.
  const saved = await writer.commit(
    [
      {
        type: "request.started",
        runId: run.id,
        request: partial.request,
        model: model.id,
        maxTokens: need.maxTokens,
        bytes: byteLength(body),
        messages: context.turns.length,
        makeup: makeupOf(thread, context),
        holdMicroUsd: worstCaseMicroUsd(need),
      },
    ],
    { attachment: { kind: "body", body }, partial: { ...partial } },
  );
  await (saved ? send(step, body, partial) : step.budget.release({ runId: run.id, request: partial.request }));
  return null;
}

/** The run's own limit and the budget may each lower `maxTokens`, or pause the run. */
async function afford({ run, budget }: Step, need: Need): Promise<Need | Pause> {
  const usd = run.limits?.usd;
  const fitted = usd === undefined ? need : fitWithin(need, Math.round(usd * 1e6) - run.used.microUsd);
  if ("shortfall" in fitted) {
    const hopeless = run.used.microUsd === 0 ? " It can go on only once an admin has changed that for the agent." : "";
    return { reason: "usd", message: `${fitted.shortfall} The run's limit is $${usd}.${hopeless}` };
  }
  const held = await budget.hold(fitted, { runId: run.id, request: run.requestCount + 1 });
  return "shortfall" in held ? { reason: "budget", message: held.shortfall } : held;
}

async function send(step: Step, body: Body, partial: PartialReply): Promise<void> {
  const { run, model, attendant, pacer, clock } = step;
  function onDelta(type: Delta["type"], text: string): void {
    const field = type === "text.delta" ? "text" : "thinking";
    step.onDelta({ type, runId: run.id, request: partial.request, offset: partial[field].length, text });
    partial[field] += text;
  }

  const startedAt = clock.now();
  const exchange = await attendant.during(
    (signal) => model.send(body, { signal, onDelta }),
    () => ({ ...partial }),
  );
  const durationMs = Math.max(0, clock.now() - startedAt);
  // Before the slot is given up, or its next holder would walk into the same limit.
  if (!exchange.ok && exchange.httpStatus === 429) await pacer.slowDown(exchange.retryAfterMs);
  await pacer.leave();
  recordExchange(step, exchange, partial, durationMs);
}

function recordExchange(
  { thread, run, writer, model, tools, mask }: Step,
  exchange: Exchange,
  partial: PartialReply,
  durationMs: number,
): void {
  const { received, httpStatus, providerRequestId, firstByteMs, usage, estimated } = exchange;
  const outcome = {
    runId: run.id,
    request: run.requestCount,
    ...{ httpStatus, providerRequestId, firstByteMs, durationMs, usage, estimated },
    costMicroUsd: model.price && (usage ? costMicroUsd(usage, model.price) : 0),
  };
  const attachment = { kind: "reply", received } as const;

  if (exchange.ok) {
    const { stop, stopReason } = exchange;
    const blocks = withUsableCallIds(exchange.blocks, thread.callIds).map((block) => labelled(block, tools));
    writer.record({ type: "request.replied", ...outcome, blocks, stop, stopReason }, attachment);
    return;
  }
  // The model only knows that it was aborted. Whether a person did that, or a shutdown, is known here.
  const aborted = run.stopping ? stoppedFailure : handoverFailure;
  const { kind, message } = exchange.failure.kind === "stopped" || run.stopping ? aborted : exchange.failure;
  const plan = planRetry(thread, run, { ...exchange, failure: { kind, message: mask(message).text } });
  writer.record({ type: "request.failed", ...outcome, ...keptOf(partial), ...plan }, attachment);
  if (kind === "signature" && plan.retryInMs !== undefined) {
    writer.record({ type: "context.edited", runId: run.id, edit: "reasoning-dropped" });
  }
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

function byteLength(body: Body): number {
  return body.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
}
