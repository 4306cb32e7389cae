import { type AnsweredCall, emptyHistory, type History, type Message, type Note } from "../context/history";
import type { Gauge } from "../context/size";
import type { CallBlock, ToolSpec, Turn } from "../journal/blocks";
import type { DraftOf, EventOf } from "../journal/events";
import type { Taint } from "../journal/taint";
import type { Failure, RunLimits } from "../journal/values";
import { limits } from "../limits";
import type { Need } from "../money/need";
import { AddressBook } from "../taint/address-book";

/** What the loop knows about a thread. It is a fold over the journal, so resuming is the same as starting. */
export interface ThreadState {
  seq: number;
  /** The unfinished runs in order. Only the first one moves. */
  runs: RunState[];
  setup: { instructions: string; tools: ToolSpec[] } | null;
  history: History;
  /** What the latest request held, and its reply. */
  turns: Turn[];
  /** Something has changed that the latest request held, so the next one cannot just extend it. */
  isAtBoundary: boolean;
  /** The first and the latest message of the work in hand. */
  goal: number[];
  /** The calls of the latest reply, until their results have been sent. */
  calls: CallState[];
  /** Messages and notes that go out with the next request. */
  unsent: (Message | Note)[];
  /** The provider asked to get the latest reply back as it is, to go on with it. */
  replyUnfinished: boolean;
  callIds: Set<string>;
  /** Outside actions of unknown outcome, oldest first, until a request has told the model what became of them. */
  doubts: Doubt[];
  /** Where untrusted text has come in from. Nothing undoes that: whatever followed may have been steered by it. */
  taint: Taint | undefined;
  /** By path, the files in which the harness has saved such text. */
  untrustedFiles: Map<string, Taint>;
  addresses: AddressBook;
  /** The next message is a subagent's task, which a model wrote. */
  awaitsTask: boolean;
  /** How often each call has had a recorded result, by tool and arguments. */
  replayed: Map<string, number>;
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
  /** Unlike `measured`, it is only for estimates, and so outlasts a boundary. */
  gauge: Gauge | null;
}

export interface RunState {
  id: string;
  person: string;
  status: "queued" | "running" | "waiting" | "paused";
  stopping: boolean;
  /** Null until the run first starts. */
  limits: RunLimits | null;
  /** Its messages, kept out of the context until it starts. */
  held: Message[];
  /** A `compaction` becomes an ordinary run if a message joins it. */
  purpose: DraftOf<"run.queued">["purpose"];
  /** Why the context must be compacted before the next request, whatever its size. */
  mustCompact: "asked" | "refused" | null;
  /** How often in a row the provider has found a request too long. */
  refusals: number;
  /** The number of the latest request that was to bring a summary, if it brought none. */
  failedSummary: number | null;
  /** From this request on, the model is to be reminded of its goal. */
  remindAt: number;
  /** What the model has heard of the run's limits. `lapsed`: they have been granted afresh since. */
  wrapUp: "untold" | "told" | "lapsed";
  /** A person has resumed it since it last rested, and so its paused subagents too. */
  isResumed: boolean;
  /** A message has come in since the latest request went out. */
  unheard: boolean;
  /** What the next request was last said to be waiting for. */
  delay: DraftOf<"run.delayed">["reason"] | null;
  requestCount: number;
  latest: LatestRequest | null;
  /** The budget that moved the latest request to a cheaper model. */
  movedBy: string | null;
  /** The `provider/id` of its own model, once that has stayed down. */
  fallbackFor: string | null;
  /** Counted against the limits. Resuming starts them again. */
  used: { requests: number; workedMs: number; microUsd: number; tokens: number };
  /** What the latest request was held to be able to use. */
  need: Need | null;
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
  | { status: "open"; model: string; weight: number; need: Need; isSummary: boolean }
  /** It was for a summary. `problem` says why it brought none. */
  | { status: "summarised"; problem: string | null }
  | { status: "replied"; stop: DraftOf<"request.replied">["stop"] }
  | { status: "failed"; failure: Failure; retryAt: number | null };

export interface CallState extends AnsweredCall {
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
  /** Its subagents are on record. */
  hasDelegated: boolean;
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
    history: emptyHistory(),
    turns: [],
    isAtBoundary: false,
    goal: [],
    calls: [],
    unsent: [],
    replyUnfinished: false,
    callIds: new Set(),
    doubts: [],
    taint: undefined,
    untrustedFiles: new Map(),
    addresses: new AddressBook(),
    awaitsTask: false,
    replayed: new Map(),
    uploads: new Map(),
    seen: new Map(),
    firstUsedAt: new Map(),
    dateNote: null,
    speaker: null,
    measured: null,
    gauge: null,
  };
}

export function queuedRun({ runId: id, person, purpose }: DraftOf<"run.queued">): RunState {
  return {
    id,
    person,
    status: "queued",
    stopping: false,
    limits: null,
    held: [],
    purpose,
    mustCompact: purpose === "compaction" ? "asked" : null,
    refusals: 0,
    failedSummary: null,
    remindAt: limits.requestsBetweenReminders,
    wrapUp: "untold",
    isResumed: false,
    unheard: false,
    delay: null,
    requestCount: 0,
    latest: null,
    movedBy: null,
    fallbackFor: null,
    used: nothingUsed(),
    need: null,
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
    hasDelegated: false,
    result: null,
  };
}

export function openCalls(thread: ThreadState): CallState[] {
  return thread.calls.filter((call) => call.result === null);
}

export function isAsking({ stage, result }: CallState): boolean {
  return stage === "asking" && result === null;
}

export function needsRepeatNote({ count, noted }: FailingCall): boolean {
  return count >= limits.identicalFailuresForNote && !noted;
}

/** Why the latest request, if it was for a summary, brought none. */
export function summaryProblemOf({ latest }: RunState): string | null {
  return latest?.status === "summarised" ? latest.problem : null;
}
