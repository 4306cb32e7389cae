// How compactions and edits show in the conversation.
import type { EventOf } from "../journal";
import type { ChatItem, ItemOf, Items } from "./items";
import { updateEach, updateLast } from "./lists";

/** Every attempt at one summary shares a marker. */
export function startSummary(items: Items, { seq, runId }: EventOf<"request.started">): Items {
  const last = items.at(-1);
  const marker = { kind: "compaction", runId, isWorking: true, compacted: null, restored: false } as const;
  if (last?.kind === "compaction" && last.runId === runId && !last.compacted)
    return items.with(-1, { ...last, ...marker });
  return [...items, { ...marker, key: `${seq}` }];
}

export function endSummary(items: Items): Items {
  return updateLast(items, isCompaction, (item) => ({ ...item, isWorking: false }));
}

export function addCompaction(items: Items, compacted: EventOf<"context.compacted">): Items {
  if (compacted.summary) return updateLast(items, isCompaction, (item) => ({ ...item, compacted }));
  const { seq, runId } = compacted;
  return [...items, { kind: "compaction", key: `${seq}`, runId, isWorking: false, compacted, restored: false }];
}

function isCompaction(item: ChatItem): item is ItemOf<"compaction"> {
  return item.kind === "compaction";
}

export function addEdit(items: Items, edited: EventOf<"context.edited">): Items {
  const { seq, edit } = edited;
  if (edit.kind === "pin" || edit.kind === "reword") return updateEach(items, (item) => withEdit(item, edited));
  const earlier = edit.kind === "restore" ? updateEach(items, (item) => withRestored(item, edit.edit)) : items;
  return [...earlier, { kind: "edit", key: `${seq}`, edited, restored: false }];
}

/** A message's key is the `seq` by which edits name it. */
export function withEdit<Item extends ChatItem>(item: Item, { edit }: EventOf<"context.edited">): Item {
  if (item.kind !== "message" || !("message" in edit) || item.key !== `${edit.message}`) return item;
  return edit.kind === "pin" ? { ...item, pinned: edit.pinned } : { ...item, text: edit.text, reworded: true };
}

function withRestored(item: ChatItem, seq: number): ChatItem {
  if (item.kind === "edit" && item.edited.seq === seq) return { ...item, restored: true };
  return item.kind === "compaction" && item.compacted?.seq === seq ? { ...item, restored: true } : item;
}
