import type { EventOf, JournalEvent } from "../journal";
import { foldCalls } from "./calls";
import { mergeChanges } from "./files";
import type { ChatItem, ItemOf, Items } from "./items";
import { updateEach, updateLast } from "./lists";
import { movesAt } from "./moves";
import { breakReply, finishReply, startReply } from "./replies";
import { actionOf, type RunView } from "./runs";

export function foldChat(items: Items, event: JournalEvent, runs: readonly RunView[]): Items {
  const key = `${event.seq}`;
  const withCalls = (item: ChatItem): ChatItem => {
    if (item.kind !== "calls") return item;
    const calls = foldCalls(item.calls, event, (id) => actionOf(runs, id));
    return calls === item.calls ? item : { ...item, calls };
  };
  switch (event.type) {
    case "message.added": {
      const waiting = runs.some((run) => run.id === event.runId && run.requests.length > 0);
      return [...updateEach(items, withCalls), { ...messageOf(event), waiting }];
    }
    case "note.added":
      // The other notes tell the model what people can already see.
      if (event.kind !== "cut" && event.kind !== "repeating") return items;
      return [...items, { kind: "note", key, note: event.kind }];
    case "files.changed":
      return event.runId === null ? addFiles(items, event) : items;
    case "request.started":
      return startReply([...withNoneWaiting(items), ...movesAt(event, runs)], event);
    case "request.replied":
      return finishReply(items, event);
    case "request.failed":
      return breakReply(items, event);
    case "call.judged":
    case "call.asked":
    case "call.decided":
    case "call.started":
    case "call.ended":
      // Only the latest reply has open calls.
      return updateLast(items, (item) => item.kind === "calls", withCalls);
    case "call.settled":
    case "run.stopping":
      return updateEach(items, withCalls);
    case "run.ended":
      return [...withNoneWaiting(items), { kind: "end", key, runId: event.runId }];
    default:
      return items;
  }
}

export function messageOf({ seq, runId, person, text, masked = 0 }: EventOf<"message.added">): ItemOf<"message"> {
  return { kind: "message", key: `${seq}`, runId, person, text, masked, waiting: false, withdrawn: false };
}

function withNoneWaiting(items: Items): Items {
  return items.map((item) => (item.kind === "message" && item.waiting ? { ...item, waiting: false } : item));
}

function addFiles(items: Items, { seq, person, changes, undoes }: EventOf<"files.changed">): Items {
  const last = items.at(-1);
  if (last?.kind === "files" && last.person === person && last.undoes === undoes)
    return items.with(-1, { ...last, changes: mergeChanges(last.changes, changes) });
  return [...items, { kind: "files", key: `${seq}`, person, changes, undoes }];
}
