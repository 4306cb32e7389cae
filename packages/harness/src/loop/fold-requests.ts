import { nextTurns } from "../context/context";
import { weightOf } from "../context/images";
import type { ReplyBlock } from "../journal/blocks";
import type { EventOf } from "../journal/events";
import { atMost } from "../money/need";
import { promptTokens, totalTokens } from "../money/price";
import { newCall, type RunState, type ThreadState } from "./state";

export function startRequest(thread: ThreadState, run: RunState, event: EventOf<"request.started">): void {
  const { provider, model, inputTokens, maxTokens, price } = event;
  const need = { inputTokens, maxTokens, price };
  const isSummary = event.purpose === "summary";
  run.latest = { status: "open", model: `${provider}/${model}`, weight: weightOf(event), need, isSummary };
  run.delay = null;
  run.requestCount = event.request;
  run.used.requests += 1;
  if (isSummary) return;

  thread.turns = nextTurns(thread);
  thread.history.items.push(...thread.unsent.splice(0));
  thread.isAtBoundary = false;
  thread.calls = [];
  thread.doubts = thread.doubts.filter(({ noted }) => !noted);
  run.unheard = false;
  run.mustCompact = null;
  run.need = need;
  run.movedBy = event.movedBy ?? null;
}

export function takeReply(thread: ThreadState, run: RunState, event: EventOf<"request.replied">): void {
  const open = run.latest?.status === "open" ? run.latest : null;
  countSpending(run, event);
  run.failedAttempts = 0;
  run.used.workedMs += event.durationMs;
  // One that can be used has its compaction in the same commit.
  if (open?.isSummary) {
    failSummary(run, "The model's summary was empty, cut off or too long.");
    return;
  }

  // The count of a prompt that was cut says nothing about its size.
  if (open && event.usage && !event.estimated && !event.promptCut) {
    thread.gauge = { weight: open.weight, tokens: promptTokens(event.usage) };
    if (!thread.isAtBoundary)
      thread.measured = { model: open.model, weight: open.weight, tokens: totalTokens(event.usage) };
  }
  addReply(thread, event.seq, event.blocks);
  thread.replyUnfinished = event.stop === "unfinished";
  run.latest = { status: "replied", stop: event.stop };
  run.refusals = 0;
  run.cutReplies = event.stop === "cut" ? run.cutReplies + 1 : 0;
}

export function takeFailure(thread: ThreadState, run: RunState, event: EventOf<"request.failed">): void {
  const { failure, retryInMs, partialText } = event;
  const isSummary = run.latest?.status === "open" && run.latest.isSummary;
  // The person has read this much, so the model should know that it said it.
  if (failure.kind === "stopped" && partialText.trim())
    addReply(thread, event.seq, [{ type: "text", text: partialText }]);
  countSpending(run, event);
  if (event.fallsBack && run.latest?.status === "open") run.fallbackFor = run.latest.model;
  run.latest = { status: "failed", failure, retryAt: retryInMs === undefined ? null : event.at + retryInMs };
  // However many restarts a long reply meets, they must not fail its run.
  if (failure.kind !== "handover") run.failedAttempts += 1;
  if (event.fallsBack) run.failedAttempts = 0;
  run.used.workedMs += event.durationMs + (retryInMs ?? 0);
  if (failure.kind === "context") run.refusals += 1;
  if (failure.kind === "context" && !isSummary) run.mustCompact = "refused";
  if (isSummary && retryInMs === undefined) failSummary(run, failure.message);
}

function failSummary(run: RunState, problem: string): void {
  run.latest = { status: "summarised", problem };
  run.failedSummary = run.requestCount;
  run.failedAttempts = 0;
}

/** The run's limits are a person's last look before it goes on, so against them what may have gone unseen counts in full. */
function countSpending({ used, latest }: RunState, outcome: EventOf<"request.replied" | "request.failed">): void {
  const worst = outcome.charged && latest?.status === "open" ? latest.need : null;
  used.microUsd += (worst ? atMost(worst, "usd") : outcome.costMicroUsd) ?? 0;
  used.tokens += (worst ? atMost(worst, "tokens") : outcome.usage && totalTokens(outcome.usage)) ?? 0;
}

function addReply(thread: ThreadState, id: number, blocks: ReplyBlock[]): void {
  thread.calls = blocks.filter((block) => block.type === "call").map(newCall);
  for (const { block } of thread.calls) thread.callIds.add(block.id);
  thread.turns.push({ role: "assistant", blocks });
  thread.history.items.push({ kind: "exchange", id, blocks, calls: thread.calls });
  thread.replyUnfinished = false;
}
