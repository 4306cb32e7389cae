import type { EventOf, JournalEvent, Progress } from "../journal";
import { promptTokens } from "../money/price";
import { foldCalls, withProgress } from "./calls";
import { addCompaction, addEdit, endSummary, startSummary } from "./context-changes";
import { mergeChanges } from "./files";
import type { ChatItem, ItemOf, Items } from "./items";
import { updateEach, updateLast } from "./lists";
import { movesAt, switchesAt } from "./moves";
import { breakReply, finishReply, startReply } from "./replies";
import { actionOf, latestRequest, type RunView } from "./runs";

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
      if (event.kind !== "cut" && event.kind !== "repeating" && event.kind !== "wrap-up") return items;
      return [...items, { kind: "note", key, note: event.kind }];
    case "files.changed":
      return event.runId === null ? addFiles(items, event) : items;
    case "request.started":
      if (event.purpose) return startSummary(items, event);
      return startReply([...withNoneWaiting(items), ...movesAt(event, runs), ...switchesAt(event, runs)], event);
    case "request.replied":
      return isSummarising(runs) ? endSummary(items) : withPromptCut(finishReply(items, event), event);
    case "request.failed":
      return isSummarising(runs) ? endSummary(items) : breakReply(items, event);
    case "context.compacted":
      return addCompaction(items, event);
    case "context.edited":
      return addEdit(items, event);
    case "thread.forked":
      return [...items, { kind: "fork", key, forked: event }];
    case "call.judged":
    case "call.asked":
    case "call.decided":
    case "call.started":
    case "call.delegated":
    case "call.ended":
      // Only the latest reply has open calls.
      return updateLast(items, (item) => item.kind === "calls", withCalls);
    case "call.settled":
    case "run.stopping":
      return updateEach(items, withCalls);
    case "run.ended":
      if (event.reason === "forked") return withNoneWaiting(items);
      return [...withNoneWaiting(items), { kind: "end", key, runId: event.runId }];
    default:
      return items;
  }
}

export function showProgress(items: Items, progress: Progress): Items {
  return updateLast(
    items,
    (item) => item.kind === "calls",
    (item) => {
      const calls = withProgress(item.calls, progress);
      return calls === item.calls ? item : { ...item, calls };
    },
  );
}

export function messageOf({ seq, runId, person, text, masked = 0 }: EventOf<"message.added">): ItemOf<"message"> {
  return {
    kind: "message",
    key: `${seq}`,
    runId,
    person,
    text,
    masked,
    waiting: false,
    withdrawn: false,
    pinned: false,
    reworded: false,
  };
}

function withPromptCut(items: Items, { seq, runId, promptCut, usage }: EventOf<"request.replied">): Items {
  if (!promptCut || !usage || items.some((item) => item.kind === "promptCut" && item.runId === runId)) return items;
  return [...items, { kind: "promptCut", key: `${seq}.cut`, runId, tokens: promptTokens(usage), ...promptCut }];
}

function isSummarising(runs: readonly RunView[]): boolean {
  return latestRequest(runs)?.started.purpose === "summary";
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
