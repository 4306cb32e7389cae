import type { FileChange } from "../journal";
import type { Calls } from "./calls";

/** One block of the conversation. Its `key` never changes. */
export type ChatItem = { key: string } & (
  | {
      kind: "message";
      text: string;
      masked: number;
      /** Sent during a run, and in no request yet. */
      waiting: boolean;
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
  | { kind: "files"; changes: readonly FileChange[] }
  | { kind: "note"; note: "cut" | "repeating" }
  | { kind: "end"; runId: string }
);

export type ItemOf<Kind extends ChatItem["kind"]> = Extract<ChatItem, { kind: Kind }>;
export type Items = readonly ChatItem[];
