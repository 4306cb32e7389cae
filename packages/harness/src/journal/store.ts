import type { Body } from "../providers/model";
import type { FileWrite } from "../tools/tool";
import type { Draft, JournalEvent, PartialReply } from "./events";

/** Bytes that are saved with an event, in the same commit, but are too large to be part of it. */
export type Attachment =
  | { kind: "body"; body: Body }
  | { kind: "reply"; received: Uint8Array }
  | { kind: "files"; writes: readonly FileWrite[] }
  /** Bytes that are no file of the workspace, or not yet: pictures, and staged changes. */
  | { kind: "contents"; contents: readonly Content[] };

export interface Content {
  sha256: string;
  content: Uint8Array;
}

export interface Entry {
  event: JournalEvent;
  attachment?: Attachment;
}

export interface Commit {
  entries: readonly Entry[];
  partial: PartialReply | null;
  /** Gives up the lease along with the commit. */
  release: boolean;
}

export type CommitResult =
  | { kind: "saved" }
  /** Nothing was saved, because these came in first. The next commit must hold them. */
  | { kind: "inbox"; drafts: Draft[] }
  /** Nothing was saved, because a folder does not take the commit's changes. `reason` is for the model. */
  | { kind: "conflict"; reason: string }
  /** Nothing was saved, and nothing will be: the lease has passed to someone else. */
  | { kind: "fenced" };

/** One thread's journal, as its lease holder sees it. */
export interface Journal {
  load(): Promise<{ events: JournalEvent[]; partial: PartialReply | null }>;
  /** All or nothing. */
  commit(commit: Commit): Promise<CommitResult>;
  /** Bytes that were attached to an earlier commit. */
  read(sha256: string): Promise<Uint8Array>;
  /** Calls `listener` when the inbox may hold something new. Resolves with a function that ends that. */
  onInbox(listener: () => void): Promise<() => void>;
}
