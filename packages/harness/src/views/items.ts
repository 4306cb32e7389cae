import type { EventOf, FileChange } from "../journal";
import type { Calls } from "./calls";

/** One block of the conversation. Its `key` never changes. */
export type ChatItem = { key: string } & (
  | {
      kind: "message";
      runId: string;
      /** The id of its author. */
      person: string;
      text: string;
      masked: number;
      /** Sent during a run, and in no request yet. */
      waiting: boolean;
      /** Its run was stopped while in line, so no model ever reads it. */
      withdrawn: boolean;
      pinned: boolean;
      /** A fork has put this text in the place of what its author wrote. */
      reworded: boolean;
    }
  | {
      kind: "reply";
      runId: string;
      request: number;
      /** `stopped` and `broken` replies hold what had arrived by then. */
      state: "streaming" | "whole" | "empty" | "stopped" | "broken";
      thinking: string;
      text: string;
    }
  | { kind: "calls"; calls: Calls }
  | { kind: "files"; person: string | undefined; changes: readonly FileChange[]; undoes?: string }
  | { kind: "note"; note: "cut" | "repeating" | "wrap-up" }
  /** A budget that is nearly spent has changed the model, or with `isOver` does so no longer. */
  | { kind: "move"; budget: string; from: string; to: string; isOver: boolean }
  /** The thread goes on with another model, because someone chose it or because its own stayed down. */
  | { kind: "switch"; from: string; to: string; isFallback: boolean }
  /** The server counted only `tokens` of a prompt of about `expectedTokens`. One a run says it all. */
  | { kind: "promptCut"; runId: string; tokens: number; expectedTokens: number }
  /** `compacted` is null while the summary is being written, and if it failed. */
  | {
      kind: "compaction";
      runId: string;
      isWorking: boolean;
      compacted: EventOf<"context.compacted"> | null;
      restored: boolean;
    }
  | { kind: "edit"; edited: EventOf<"context.edited">; restored: boolean }
  | { kind: "fork"; forked: EventOf<"thread.forked"> }
  | { kind: "end"; runId: string }
);

export type ItemOf<Kind extends ChatItem["kind"]> = Extract<ChatItem, { kind: Kind }>;
export type Items = readonly ChatItem[];
