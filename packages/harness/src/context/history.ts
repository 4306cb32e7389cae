import type { CallBlock, Image, ReplyBlock } from "../journal/blocks";
import type { Compaction, Edit } from "../journal/edits";
import type { DraftOf } from "../journal/events";
import type { Untrusted } from "../journal/taint";

/** All that was ever said in a thread, and the edits that decide how much of it a request holds. */
export interface History {
  /** It only grows. */
  items: Item[];
  /** Those that have not been taken back, oldest first, by their events. */
  edits: Map<number, StandingEdit>;
  pins: Set<number>;
  /** The results of the items before this index have lost their pictures. */
  picturesFrom: number;
  /** Reminders from before this event may quote what a person has since changed, and are left out. */
  remindersFrom: number;
}

export type StandingEdit = Exclude<Edit, { kind: "pin" | "restore" }> | ({ kind: "compaction" } & Compaction);

/** What is kept or left out as a whole. Its `id` is the `seq` of the event that made it. */
export type Item = Message | Note | Exchange;

export interface Message {
  kind: "message";
  id: number;
  text: string;
}

export interface Note {
  kind: "note";
  id: number;
  text: string;
  /** A person `added` it, it stands for items that an edit took out, or it is one of the loop's own. */
  topic: "added" | "summary" | "dropped" | "cleared" | DraftOf<"note.added">["kind"];
  /** The last of the items that it stands for. */
  through?: number;
}

/** A reply, with the results of its calls. */
export interface Exchange {
  kind: "exchange";
  id: number;
  blocks: ReplyBlock[];
  calls: AnsweredCall[];
}

export interface AnsweredCall {
  block: CallBlock;
  result: { text: string; isError: boolean; images?: Image[]; untrusted?: Untrusted } | null;
  /** The edit that put this result in the place of the tool's. */
  replacedBy?: number;
}

export function emptyHistory(): History {
  return { items: [], edits: new Map(), pins: new Set(), picturesFrom: 0, remindersFrom: 0 };
}

export function isPersons(item: Item): item is Message | Note {
  return item.kind === "message" || (item.kind === "note" && item.topic === "added");
}

/** It takes the place of everything before it. */
export function standsForStart(item: Item): boolean {
  return item.kind === "note" && (item.topic === "summary" || item.topic === "cleared");
}
