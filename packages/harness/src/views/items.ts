import type { CallStatus, EventOf, FileChange, Verdict } from "../journal";

export interface CallView {
  key: string;
  id: string;
  name: string;
  /** As the model wrote it, so not always JSON. */
  input: string;
  status: CallStatus;
  /** Stays null for a call that never reached the gate: an unknown tool, or bad arguments. */
  verdict: Verdict | null;
  result: EventOf<"call.ended"> | null;
}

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
  | { kind: "calls"; calls: readonly CallView[] }
  | { kind: "files"; changes: readonly FileChange[] }
  | { kind: "note"; note: "cut" | "repeating" }
  | { kind: "end"; runId: string }
);

export type ItemOf<Kind extends ChatItem["kind"]> = Extract<ChatItem, { kind: Kind }>;
export type Items = readonly ChatItem[];
