import { type Delta, type EventOf, textOf } from "../journal";
import { type CallView, callsOf } from "./calls";
import type { ChatItem, ItemOf, Items } from "./items";
import { updateLast } from "./lists";

type Reply = ItemOf<"reply">;

function replyTo({ runId, request }: { runId: string; request: number }): (item: ChatItem) => item is Reply {
  return (item): item is Reply => item.kind === "reply" && item.runId === runId && item.request === request;
}

export function startReply(items: Items, { seq, runId, request }: EventOf<"request.started">): Items {
  const isPrevious = replyTo({ runId, request: request - 1 });
  // A retry writes the reply afresh, so what its first attempt left would show twice.
  const kept = items.filter((item) => !(isPrevious(item) && item.state === "broken"));
  return [...kept, { kind: "reply", key: `${seq}`, runId, request, state: "streaming", thinking: "", text: "" }];
}

export function extendReply(items: Items, delta: Delta): Items {
  const field = delta.type === "text.delta" ? "text" : "thinking";
  return updateLast(items, replyTo(delta), (reply) => {
    const held = reply[field];
    // Deltas overlap after a reconnect. One past a gap is dropped: the stream catches up from the saved text.
    const fresh = delta.offset > held.length ? "" : delta.text.slice(held.length - delta.offset);
    return reply.state === "streaming" && fresh ? { ...reply, [field]: held + fresh } : reply;
  });
}

export function finishReply(items: Items, event: EventOf<"request.replied">): Items {
  const text = textOf(event.blocks);
  const thinking = event.blocks.flatMap((block) => (block.type === "reasoning" && block.text) || []).join("\n\n");
  const calls = callsOf(event);
  const isEmpty = calls.length === 0 && text.trim() === "" && event.stop === "end";
  return replaceReply(items, event, calls, { state: isEmpty ? "empty" : "whole", thinking, text });
}

export function breakReply(items: Items, event: EventOf<"request.failed">): Items {
  const state = event.failure.kind === "stopped" ? "stopped" : "broken";
  return replaceReply(items, event, [], { state, thinking: event.partialThinking ?? "", text: event.partialText });
}

/** The calls go right after their reply: a message may have arrived behind it while it streamed. */
function replaceReply(
  items: Items,
  event: EventOf<"request.replied" | "request.failed">,
  calls: CallView[],
  final: Pick<Reply, "state" | "thinking" | "text">,
): Items {
  const index = items.findLastIndex(replyTo(event));
  const reply = items[index];
  if (reply?.kind !== "reply") return items;

  const before = items.slice(0, index);
  if (final.state === "empty" || final.text.trim() || final.thinking.trim()) before.push({ ...reply, ...final });
  return [...withCalls(before, calls, `${event.seq}`), ...items.slice(index + 1)];
}

/** Calls with no words between them share one block. */
function withCalls(items: Items, calls: CallView[], key: string): Items {
  if (calls.length === 0) return items;
  const last = items.at(-1);
  if (last?.kind === "calls") return items.with(-1, { ...last, calls: [...last.calls, ...calls] });
  return [...items, { kind: "calls", key, calls }];
}
