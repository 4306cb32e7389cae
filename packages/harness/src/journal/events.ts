import { z } from "zod";
import { Image, ReplyBlock, ToolSpec } from "./blocks";

export const formatVersion = 1;

const Count = z.number().int().nonnegative();

/** `input` is fresh input only: the whole prompt is `input + cacheRead + cacheWrite`. */
export const Usage = z.object({ input: Count, cacheRead: Count, cacheWrite: Count, output: Count });
export type Usage = z.infer<typeof Usage>;

/** Dollars per million tokens, which is also micro-dollars per token. */
const Rates = z.object({ input: z.number(), cacheRead: z.number(), cacheWrite: z.number(), output: z.number() });
export type Rates = z.infer<typeof Rates>;

export const Price = Rates.extend({
  /** Rates that apply to the whole request once its prompt is longer than `aboveTokens`. */
  longPrompt: Rates.extend({ aboveTokens: Count }).optional(),
});
export type Price = z.infer<typeof Price>;

/** What a cap counts. Amounts of `usd` are whole micro-dollars. */
export const Unit = z.enum(["usd", "tokens"]);
export type Unit = z.infer<typeof Unit>;

/** The budget that a run is held up by, as it stood then. */
export const Shortage = z.object({
  budget: z.string(),
  unit: Unit,
  limit: Count,
  spent: Count,
  /** The least that the next request needs. Null when its model has no price. */
  needs: Count.nullable(),
  /** When the window will have freed that much. Null if it never will by itself, or already has. */
  roomAt: Count.nullable(),
  /** Other people spend from the same account. */
  isShared: z.boolean(),
  /** The other budgets that have too little left for a paused run. Their windows free no later than this one's. */
  others: z.array(z.string()),
});
export type Shortage = z.infer<typeof Shortage>;

export const RunLimits = z.object({
  requests: Count,
  minutes: z.number(),
  usd: z.number().optional(),
  tokens: Count.optional(),
});
export type RunLimits = z.infer<typeof RunLimits>;

export const Verdict = z.object({
  effect: z.enum(["allow", "ask", "deny"]),
  /** Null when no rule matched, which is a deny, and for an ask that is due to an unknown outcome alone. */
  rule: z.object({ name: z.string(), version: Count }).nullable(),
  reason: z.string().optional(),
  /** The remembered answer that stood in for the rule's ask. */
  remembered: z.string().optional(),
});
export type Verdict = z.infer<typeof Verdict>;

/** What a call does to a file. `list` looks through a folder, and sees only the files in it that may be read. */
export const FileAccess = z.object({
  kind: z.enum(["read", "write", "list"]),
  path: z.string(),
  /** The argument that leads to the file, where that may name a folder above it. */
  argument: z.string().optional(),
});
export type FileAccess = z.infer<typeof FileAccess>;

/** All that rules can know of a call. */
export const Facts = z.object({
  /** The name that rules use. */
  tool: z.string(),
  input: z.record(z.string(), z.unknown()),
  files: z.array(FileAccess).optional(),
  /** The thread holds text from an untrusted source. */
  untrusted: z.literal(true).optional(),
  /** Only on record: long values were replaced by null, or files were left out. */
  abridged: z.literal(true).optional(),
});
export type Facts = z.infer<typeof Facts>;

export const FileChange = z.object({
  path: z.string(),
  /** Null for a deletion. */
  sha256: z.string().nullable(),
  bytes: Count,
  /** The content that it replaces, if there was a file. */
  before: z.object({ sha256: z.string(), bytes: Count }).optional(),
  /** The folder that the file is in. Others write there too, so the change is saved only while `before` is current. */
  folder: z.string().optional(),
});
export type FileChange = z.infer<typeof FileChange>;

/** The characters that each kind of content took up in a request. */
export const Makeup = z.object({ instructions: Count, tools: Count, people: Count, replies: Count, results: Count });
export type Makeup = z.infer<typeof Makeup>;

export const Failure = z.object({
  /** `interrupted`: its worker died. `handover`: its worker was shut down, and passed the run on. */
  kind: z.enum(["stopped", "interrupted", "handover", "transient", "signature", "context", "refusal", "rejected"]),
  /** For people: what happened and what to do about it. */
  message: z.string(),
});
export type Failure = z.infer<typeof Failure>;

/** What became of an outside action. `done` means that the other system answered, if only with an error. */
export const ActionOutcome = z.enum(["not_started", "running", "done", "unknown"]);
export type ActionOutcome = z.infer<typeof ActionOutcome>;

/** What is known of a request once it is over, however it went. */
const Outcome = z.object({
  runId: z.string(),
  request: Count,
  httpStatus: Count.optional(),
  providerRequestId: z.string().optional(),
  firstByteMs: Count.optional(),
  durationMs: Count,
  usage: Usage.optional(),
  /** Null when the model has no price. */
  costMicroUsd: Count.nullable(),
  /** What the cache took off that cost. Negative where writing to it cost more than reading saved. */
  savedMicroUsd: z.number().int().optional(),
  /** The provider never reported its final usage, mostly because the stream broke off. */
  estimated: z.literal(true).optional(),
  /** The tokens that an estimate was charged for: `usage`, and what may have gone unseen. */
  charged: Usage.optional(),
});

const InRun = z.object({ runId: z.string() });
const OfCall = InRun.extend({ callId: z.string() });
/** How many secrets were replaced by placeholders on the way in. */
const masked = Count.optional();

const CallResult = z.object({
  status: z.enum(["ok", "error", "denied", "stopped", "unknown"]),
  /** Exactly what the model is told. */
  text: z.string(),
  /** A few words for people, such as "38 lines". */
  summary: z.string().optional(),
  durationMs: Count.optional(),
  /** The length of the whole result, when `text` holds only its start. */
  uncutChars: Count.optional(),
  /** The tool found nothing, and `text` only says so. */
  empty: z.literal(true).optional(),
  /** Why it never reached the gate: its reply was cut off, there is no such tool, or its arguments do not fit. */
  invalid: z.enum(["cut", "tool", "arguments"]).optional(),
  masked,
  /** The text comes from a source that nobody vouches for. */
  untrusted: z.literal(true).optional(),
  /** Present for an outside action. */
  action: ActionOutcome.exclude(["running"]).optional(),
  images: z.array(Image).optional(),
  /** The versions of folders' files that the model has now read, or been warned of. */
  saw: z.array(z.object({ path: z.string(), sha256: z.string() })).optional(),
});
export type CallResult = z.infer<typeof CallResult>;

/** An event before the journal has numbered it. */
export const Draft = z.discriminatedUnion("type", [
  // Thinking from before this event is left out of later requests: its signatures cover the old set-up.
  InRun.extend({ type: z.literal("thread.configured"), instructions: z.string(), tools: z.array(ToolSpec) }),
  // Only an imported transcript is `compacted` to a summary, or `rewound` to an earlier message.
  InRun.extend({
    type: z.literal("context.edited"),
    edit: z.enum(["reasoning-dropped", "images-dropped", "compacted", "rewound"]),
  }),

  InRun.extend({ type: z.literal("message.added"), person: z.string(), text: z.string(), masked }),
  InRun.extend({
    type: z.literal("note.added"),
    kind: z.enum(["date", "uploads", "stopped", "cut", "repeating", "continue", "settled", "person"]),
    text: z.string(),
  }),
  z.object({
    type: z.literal("files.changed"),
    /** Null for a person's own change. */
    runId: z.string().nullable(),
    callId: z.string().optional(),
    person: z.string().optional(),
    /** The run whose changes the person has taken back. */
    undoes: z.string().optional(),
    changes: z.array(FileChange),
  }),

  InRun.extend({ type: z.literal("run.queued"), person: z.string() }),
  // Once when a worker first takes the run up, and again after each pause or wait.
  InRun.extend({
    type: z.literal("run.started"),
    agent: z.object({ name: z.string(), version: Count }),
    model: z.object({ provider: z.string(), id: z.string(), contextTokens: Count }),
    limits: RunLimits,
  }),
  InRun.extend({
    type: z.literal("run.paused"),
    reason: z.enum(["requests", "minutes", "usd", "tokens", "budget", "repeating"]),
    message: z.string(),
    /** Present for `budget`. */
    shortage: Shortage.optional(),
  }),
  // The run holds no worker until a decision, a message, a stop or room in its budget sets it going again.
  InRun.extend({
    type: z.literal("run.waiting"),
    /** `hold`: other requests have reserved what it needs. */
    reason: z.enum(["approval", "hold"]),
    /** These two are present for `hold`. */
    message: z.string().optional(),
    shortage: Shortage.optional(),
  }),
  // Its budget may have room now. Unlike a person's resuming, this does not grant the run's limits afresh.
  InRun.extend({ type: z.literal("run.woken") }),
  // The next request waits for its provider: all of its slots are taken, or it has asked everyone to slow down.
  InRun.extend({ type: z.literal("run.delayed"), reason: z.enum(["slots", "rate"]) }),
  InRun.extend({ type: z.literal("run.resumed"), person: z.string() }),
  InRun.extend({
    type: z.literal("run.stopping"),
    /** Who pressed Stop. Absent where there is a cause instead. */
    person: z.string().optional(),
    /** The run's person was deactivated, or can no longer join the thread. */
    cause: z.enum(["deactivated", "shut-out"]).optional(),
  }),
  InRun.extend({
    type: z.literal("run.ended"),
    status: z.enum(["done", "stopped", "failed"]),
    reason: z.enum(["provider", "context", "refusal", "setup", "internal"]).optional(),
    message: z.string().optional(),
  }),

  // `request` counts within the run, from 1.
  InRun.extend({
    type: z.literal("request.started"),
    request: Count,
    provider: z.string(),
    model: z.string(),
    /** The budget that put this model in the place of the agent's, because it is nearly spent. */
    movedBy: z.string().optional(),
    /** Present with `movedBy`: the window of that model. */
    contextTokens: Count.optional(),
    price: Price.nullable(),
    /** An upper bound. */
    inputTokens: Count,
    maxTokens: Count,
    bytes: Count,
    /** The pictures in it, and how many of `bytes` they take up. */
    images: z.object({ count: Count, bytes: Count }).optional(),
    messages: Count,
    makeup: Makeup,
    /** The most that it can cost. Null when the model has no price. */
    holdMicroUsd: Count.nullable(),
    /** It was imported from a transcript, so its body is a likely one and not the bytes that were sent. */
    reconstructed: z.literal(true).optional(),
  }),
  Outcome.extend({
    type: z.literal("request.replied"),
    blocks: z.array(ReplyBlock),
    /** `cut`: out of output tokens. `unfinished`: the provider wants the reply sent back to go on with it. */
    stop: z.enum(["end", "cut", "unfinished"]),
    /** The provider's own word for it. */
    stopReason: z.string(),
  }),
  Outcome.extend({
    type: z.literal("request.failed"),
    failure: Failure,
    /** The text that had arrived by then. */
    partialText: z.string(),
    /** For people only: unsigned thinking cannot go back to the model. */
    partialThinking: z.string().optional(),
    /** Present when the harness will try again. */
    retryInMs: Count.optional(),
  }),

  OfCall.extend({ type: z.literal("call.judged"), verdict: Verdict, facts: Facts }),
  OfCall.extend({
    type: z.literal("call.asked"),
    approvalId: z.string(),
    /** The name that rules use. */
    tool: z.string(),
    /** The arguments that the approval is bound to, as raw text. */
    input: z.string(),
    expiresAt: Count,
    /** Stands for the files that the call would touch, to which the approval is bound too. */
    filesSha256: z.string().optional(),
    /** The call has run on a copy, and the question is whether to keep what it changed. */
    staged: z.literal(true).optional(),
    /** Only these groups decide, and never the run's own person. Without them, that person alone does. */
    approvers: z.array(z.string()).optional(),
    /** The rule that lets the answer be remembered. */
    rememberable: z.object({ name: z.string(), version: Count }).optional(),
    /** An earlier call of the same tool whose outcome is unknown, if that is why it asks. */
    unknownCallId: z.string().optional(),
  }),
  OfCall.extend({
    type: z.literal("call.decided"),
    approvalId: z.string(),
    /** `supersede`: the rule that asked now has other approvers, or asks no longer. */
    decision: z.enum(["approve", "deny", "expire", "supersede"]),
    /** Present for an approval and a denial. */
    person: z.string().optional(),
    /** What that person was called at the time. */
    personName: z.string().optional(),
    note: z.string().optional(),
    /** Where the answer also stands for later asks. */
    remember: z.enum(["thread", "always"]).optional(),
    /** Present when the approver changed the arguments. */
    input: z.string().optional(),
  }),
  // After a crash, `outside` is the only sign that the action may have gone out.
  OfCall.extend({ type: z.literal("call.started"), outside: z.literal(true).optional() }),
  // The call has run, and its changes are stored but not made yet: the rules, or a folder, may still refuse them.
  OfCall.extend({
    type: z.literal("call.staged"),
    changes: z.array(FileChange),
    /** The rest of a result that was cut. */
    overflow: FileChange.optional(),
    result: CallResult,
  }),
  OfCall.extend({ type: z.literal("call.ended"), ...CallResult.shape }),
  // A person has found out what became of a call whose outcome was unknown. Its run may be long over.
  OfCall.extend({ type: z.literal("call.settled"), person: z.string(), happened: z.boolean() }),
]);
export type Draft = z.infer<typeof Draft>;

/** `seq` counts within the thread, from 1, with no gaps. `at` is in milliseconds since 1970. */
const Stamp = z.object({ v: z.literal(formatVersion), seq: Count, at: Count });
export type JournalEvent = Draft & z.infer<typeof Stamp>;

export type DraftOf<Type extends Draft["type"]> = Extract<Draft, { type: Type }>;
export type EventOf<Type extends Draft["type"]> = Extract<JournalEvent, { type: Type }>;

export function stamp(draft: Draft, seq: number, at: number): JournalEvent {
  return { ...draft, v: formatVersion, seq, at };
}

export function parseEvent(stored: unknown): JournalEvent {
  return { ...Draft.parse(stored), ...Stamp.parse(stored) };
}

/** Part of a reply that is still streaming. `offset` counts UTF-16 units within that request's text or thinking. */
export const Delta = z.object({
  type: z.enum(["text.delta", "thinking.delta"]),
  runId: z.string(),
  request: Count,
  offset: Count,
  text: z.string(),
});
export type Delta = z.infer<typeof Delta>;

/** All that has arrived of a reply that is still streaming. */
export const PartialReply = z.object({ runId: z.string(), request: Count, text: z.string(), thinking: z.string() });
export type PartialReply = z.infer<typeof PartialReply>;

/** What a thread's live stream carries. */
export type Frame = JournalEvent | Delta;

export const RunStatus = z.enum(["queued", "running", "waiting", "paused", "done", "stopped", "failed"]);
export type RunStatus = z.infer<typeof RunStatus>;

export const CallStatus = z.enum(["pending", "asking", "running", "ok", "error", "denied", "stopped", "unknown"]);
export type CallStatus = z.infer<typeof CallStatus>;
