import type { CallBlock, Image, InputBlock, ToolSpec, Turn } from "../journal/blocks";
import type { DraftOf, EventOf, Failure, Makeup, RunLimits } from "../journal/events";
import { limits } from "../limits";
import type { Need } from "../money/need";

/** What the loop knows about a thread. It is a fold over the journal, so resuming is the same as starting. */
export interface ThreadState {
  seq: number;
  /** The unfinished runs in order. Only the first one moves. */
  runs: RunState[];
  setup: { instructions: string; tools: ToolSpec[] } | null;
  /** The history so far. It only grows, except that a boundary takes the reasoning out of it. */
  turns: Turn[];
  /** The calls of the latest reply, until their results have been sent. */
  calls: CallState[];
  /** Messages and notes that go out with the next request. */
  unsent: InputBlock[];
  /** The provider asked to get the latest reply back as it is, to go on with it. */
  replyUnfinished: boolean;
  callIds: Set<string>;
  /** Outside actions of unknown outcome, oldest first, until a request has told the model what became of them. */
  doubts: Doubt[];
  /** Text from an untrusted source has come in. Nothing undoes that: whatever followed may have been steered by it. */
  untrusted: boolean;
  chars: Pick<Makeup, "people" | "replies" | "results">;
  /** The pictures in the context. */
  images: Image[];
  /** What people have done to files, and the model has not been told of. */
  uploads: Map<string, "added" | "deleted" | "restored">;
  /** By path, the content of each folder's file as the model last read or wrote it. */
  seen: Map<string, string>;
  /** By the tool's name. */
  firstUsedAt: Map<string, number>;
  dateNote: string | null;
  /** The person whose messages the model takes itself to be reading. */
  speaker: string | null;
  /** The latest request whose size in tokens is known, while later requests still extend it. */
  measured: { model: string; weight: number; tokens: number } | null;
}

export interface RunState {
  id: string;
  person: string;
  status: "queued" | "running" | "waiting" | "paused";
  stopping: boolean;
  /** Null until the run first starts. */
  limits: RunLimits | null;
  /** Its messages, kept out of the context until it starts. */
  held: InputBlock[];
  /** A message has come in since the latest request went out. */
  unheard: boolean;
  /** What the next request was last said to be waiting for. */
  delay: DraftOf<"run.delayed">["reason"] | null;
  requestCount: number;
  latest: LatestRequest | null;
  /** The budget that moved the latest request to a cheaper model. */
  movedBy: string | null;
  /** Counted against the limits. Resuming starts them again. */
  used: { requests: number; workedMs: number; microUsd: number; tokens: number };
  /** Since when the time of the work in hand has not been counted. */
  workingSince: number;
  failedAttempts: number;
  cutReplies: number;
  /** Calls that keep failing, by tool and arguments. */
  failingCalls: Map<string, FailingCall>;
}

export interface FailingCall {
  tool: string;
  count: number;
  noted: boolean;
}

export type LatestRequest =
  | { status: "open"; model: string; weight: number; need: Need }
  | { status: "replied"; stop: DraftOf<"request.replied">["stop"] }
  | { status: "failed"; failure: Failure; retryAt: number | null };

export interface CallState {
  block: CallBlock;
  /** An answer or a message takes a call back to `new`. One that is `cleared` is still checked again as it starts. */
  stage: "new" | "asking" | "cleared" | "started";
  /** The arguments that would run: the model's, unless an approver has changed them. */
  input: string;
  judged: EventOf<"call.judged"> | null;
  /** The latest time that a person was asked about it. */
  approval: Approval | null;
  /** Every approval that it has had. */
  grants: Grant[];
  /** It was started as an outside action, so it may have gone out. */
  sent: boolean;
  staged: Staged | null;
  result: { text: string; isError: boolean; images?: Image[] } | null;
}

/** What a call has done to a copy of the files. */
export interface Staged extends EventOf<"call.staged"> {
  /** One of those files, if a person has changed it since. */
  overtaken?: string;
}

export interface Approval {
  asked: EventOf<"call.asked">;
  /** Null while it is open, and if a message withdrew it. */
  decided: EventOf<"call.decided"> | null;
}

export interface Grant {
  asked: EventOf<"call.asked">;
  /** The arguments that were approved. */
  input: string;
  note: string | undefined;
}

export interface Doubt {
  block: CallBlock;
  /** The event that gave it up as unknown. */
  seq: number;
  /** What a person has found out. */
  happened: boolean | null;
  /** A note that says so goes out with the next request. */
  noted: boolean;
}

export function emptyThread(): ThreadState {
  return {
    seq: 0,
    runs: [],
    setup: null,
    turns: [],
    calls: [],
    unsent: [],
    replyUnfinished: false,
    callIds: new Set(),
    doubts: [],
    untrusted: false,
    chars: { people: 0, replies: 0, results: 0 },
    images: [],
    uploads: new Map(),
    seen: new Map(),
    firstUsedAt: new Map(),
    dateNote: null,
    speaker: null,
    measured: null,
  };
}

export function queuedRun(id: string, person: string): RunState {
  return {
    id,
    person,
    status: "queued",
    stopping: false,
    limits: null,
    held: [],
    unheard: false,
    delay: null,
    requestCount: 0,
    latest: null,
    movedBy: null,
    used: nothingUsed(),
    workingSince: 0,
    failedAttempts: 0,
    cutReplies: 0,
    failingCalls: new Map(),
  };
}

export function nothingUsed(): RunState["used"] {
  return { requests: 0, workedMs: 0, microUsd: 0, tokens: 0 };
}

export function newCall(block: CallBlock): CallState {
  return {
    block,
    stage: "new",
    input: block.input,
    judged: null,
    approval: null,
    grants: [],
    sent: false,
    staged: null,
    result: null,
  };
}

export function openCalls(thread: ThreadState): CallState[] {
  return thread.calls.filter((call) => call.result === null);
}

export function isAsking({ stage, result }: CallState): boolean {
  return stage === "asking" && result === null;
}

/** What the next request adds to the history: results first, in the order of their calls, then what was said. */
export function nextInput(thread: ThreadState): InputBlock[] {
  const results = thread.calls.flatMap(({ block, result }): InputBlock[] =>
    result ? [{ type: "result", callId: block.id, ...result }] : [],
  );
  return [...results, ...thread.unsent];
}

export function needsRepeatNote({ count, noted }: FailingCall): boolean {
  return count >= limits.identicalFailuresForNote && !noted;
}
