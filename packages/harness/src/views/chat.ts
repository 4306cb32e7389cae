import type { EventOf, JournalEvent } from "../journal";
import { mergeChanges } from "./files";
import type { CallView, ItemOf, Items } from "./items";
import { updateLast } from "./lists";
import { breakReply, finishReply, startReply } from "./replies";
import type { RunView } from "./runs";

export function foldChat(items: Items, event: JournalEvent, runs: readonly RunView[]): Items {
  const key = `${event.seq}`;
  switch (event.type) {
    case "message.added": {
      const waiting = runs.some((run) => run.id === event.runId && run.requests.length > 0);
      return [...items, { kind: "message", key, text: event.text, masked: event.masked ?? 0, waiting }];
    }
    case "note.added":
      // The other notes tell the model what people can already see.
      if (event.kind !== "cut" && event.kind !== "repeating") return items;
      return [...items, { kind: "note", key, note: event.kind }];
    case "files.changed":
      return event.runId === null ? addFiles(items, event) : items;
    case "request.started":
      return startReply(withNoneWaiting(items), event);
    case "request.replied":
      return finishReply(items, event);
    case "request.failed":
      return breakReply(items, event);
    case "call.judged":
      return updateCall(items, event.callId, { verdict: event.verdict });
    case "call.started":
      return updateCall(items, event.callId, { status: "running" });
    case "call.ended":
      return updateCall(items, event.callId, { status: event.status, result: event });
    case "run.ended":
      return [...withNoneWaiting(items), { kind: "end", key, runId: event.runId }];
    default:
      return items;
  }
}

function withNoneWaiting(items: Items): Items {
  return items.map((item) => (item.kind === "message" && item.waiting ? { ...item, waiting: false } : item));
}

function addFiles(items: Items, { seq, changes }: EventOf<"files.changed">): Items {
  const last = items.at(-1);
  if (last?.kind === "files") return items.with(-1, { ...last, changes: mergeChanges(last.changes, changes) });
  return [...items, { kind: "files", key: `${seq}`, changes }];
}

function updateCall(items: Items, callId: string, change: Partial<CallView>): Items {
  const isCall = (call: CallView) => call.id === callId && call.result === null;
  return updateLast(
    items,
    (item): item is ItemOf<"calls"> => item.kind === "calls" && item.calls.some(isCall),
    (item) => ({ ...item, calls: updateLast(item.calls, isCall, (call) => ({ ...call, ...change })) }),
  );
}
