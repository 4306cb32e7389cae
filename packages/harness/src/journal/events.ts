import { z } from "zod";
import { ReplyBlock, ToolSpec } from "./blocks";
import { Compaction, Edit } from "./edits";
import { Taint } from "./taint";
import {
  CallResult,
  Count,
  Effort,
  Facts,
  Failure,
  FileChange,
  Makeup,
  masked,
  Price,
  RunLimits,
  Shortage,
  Subagent,
  Usage,
  Verdict,
  WireFormat,
} from "./values";

export const formatVersion = 1;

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
const OfThread = z.object({ runId: z.null() });
const OfCall = InRun.extend({ callId: z.string() });

/** An event before the journal has numbered it. */
export const Draft = z.discriminatedUnion("type", [
  // Thinking from before this event is left out of later requests: its signatures cover the old set-up.
  InRun.extend({ type: z.literal("thread.configured"), instructions: z.string(), tools: z.array(ToolSpec) }),
  // Only an imported transcript is `compacted` to a summary, or `rewound` to an earlier message.
  InRun.extend({
    type: z.literal("context.trimmed"),
    edit: z.enum(["reasoning-dropped", "images-dropped", "compacted", "rewound"]),
  }),
  InRun.extend({ type: z.literal("context.compacted"), ...Compaction.shape }),
  OfThread.extend({ type: z.literal("context.edited"), person: z.string(), edit: Edit }),
  // A person vouches for a file of instructions that a tool wrote.
  OfThread.extend({
    type: z.literal("instructions.accepted"),
    person: z.string(),
    path: z.string(),
    sha256: z.string().nullable(),
  }),
  // All events before this one are copies of another thread's.
  OfThread.extend({
    type: z.literal("thread.forked"),
    person: z.string(),
    from: z.object({ threadId: z.string(), runId: z.string(), request: Count }),
    /** Calls to other systems get their recorded results. A new one asks in a `review`, and fails in a `test`. */
    replay: z.enum(["review", "test"]).optional(),
  }),
  // The first event of a subagent's thread.
  OfThread.extend({
    type: z.literal("thread.delegated"),
    /** The parent's. */
    taint: Taint.optional(),
    /** Those of the web addresses in its task that the parent had been supplied with. */
    addresses: z.array(z.string()).optional(),
  }),

  InRun.extend({ type: z.literal("message.added"), person: z.string(), text: z.string(), masked }),
  InRun.extend({
    type: z.literal("note.added"),
    kind: z.enum([
      "date",
      "uploads",
      "stopped",
      "cut",
      "repeating",
      "continue",
      "settled",
      "person",
      "goal",
      "wrap-up",
      "renewed",
      "schedule",
    ]),
    text: z.string(),
    /** It quotes a thread that held text from an untrusted source. */
    taint: Taint.optional(),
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

  InRun.extend({
    type: z.literal("run.queued"),
    person: z.string(),
    /** For a run that no message began. A `fork` keeps the thread's instructions and tools, and a `variant` gets its own. */
    purpose: z.enum(["compaction", "fork", "variant"]).optional(),
    /** The start of the message that such a run answers. */
    prompt: z.string().optional(),
  }),
  // Once when a worker first takes the run up, and again after each pause or wait.
  InRun.extend({
    type: z.literal("run.started"),
    agent: z.object({ name: z.string(), version: Count }),
    model: z.object({ provider: z.string(), id: z.string(), contextTokens: Count, effort: Effort.optional() }),
    limits: RunLimits,
  }),
  InRun.extend({
    type: z.literal("run.paused"),
    reason: z.enum(["requests", "minutes", "usd", "tokens", "budget", "repeating", "subagent"]),
    message: z.string(),
    /** Present for `budget`. */
    shortage: Shortage.optional(),
  }),
  // The run holds no worker until a decision, a message, a stop or room in its budget sets it going again.
  InRun.extend({
    type: z.literal("run.waiting"),
    /** `hold`: other requests have reserved what it needs. */
    reason: z.enum(["approval", "hold", "subagents"]),
    /** These two are present for `hold`. */
    message: z.string().optional(),
    shortage: Shortage.optional(),
  }),
  // Its budget may have room now, or its subagents have news. Unlike a person's resuming, this does not grant the run's limits afresh.
  InRun.extend({ type: z.literal("run.woken") }),
  // The next request waits for its provider: all of its slots are taken, or it has asked everyone to slow down.
  InRun.extend({ type: z.literal("run.delayed"), reason: z.enum(["slots", "rate"]) }),
  InRun.extend({ type: z.literal("run.resumed"), person: z.string() }),
  InRun.extend({
    type: z.literal("run.stopping"),
    /** Who pressed Stop. Absent where there is a cause instead. */
    person: z.string().optional(),
    /** The run's person was deactivated, or can no longer join the thread. */
    cause: z.enum(["deactivated", "shut-out", "restored"]).optional(),
  }),
  InRun.extend({
    type: z.literal("run.ended"),
    status: z.enum(["done", "stopped", "failed"]),
    /** `forked`: this is a fork's copy of a run, which ends where the fork sets out. */
    reason: z.enum(["provider", "context", "refusal", "setup", "internal", "forked"]).optional(),
    message: z.string().optional(),
  }),

  // `request` counts within the run, from 1.
  InRun.extend({
    type: z.literal("request.started"),
    request: Count,
    provider: z.string(),
    model: z.string(),
    /** Absent for Anthropic's. */
    format: WireFormat.exclude(["anthropic"]).optional(),
    /** The `provider/id` of the model that stayed down, and that this one stands in for. */
    fallbackFor: z.string().optional(),
    /** It asks for a summary of the history, and is no part of it. */
    purpose: z.literal("summary").optional(),
    /** The budget that put this model in the place of the agent's, because it is nearly spent. */
    movedBy: z.string().optional(),
    /** The model's window, if it is not the run's own model. */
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
    /** The server counted far fewer tokens than the prompt must have had, which is about `expectedTokens`. */
    promptCut: z.object({ expectedTokens: Count }).optional(),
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
    /** The model has stayed down, so the rest of the run goes to the agent's fallback. */
    fallsBack: z.literal(true).optional(),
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
    /** Where the thread had taken in untrusted text by then. */
    taint: Taint.optional(),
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
  OfCall.extend({ type: z.literal("call.delegated"), subagents: z.array(Subagent) }),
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

/** How far a running call has got. It is never recorded, and each takes the place of the one before. */
export const Progress = z.object({
  type: z.literal("call.progress"),
  runId: z.string(),
  callId: z.string(),
  done: z.number().nonnegative(),
  total: z.number().positive().optional(),
  message: z.string().optional(),
});
export type Progress = z.infer<typeof Progress>;

/** All that has arrived of a reply that is still streaming. */
export const PartialReply = z.object({ runId: z.string(), request: Count, text: z.string(), thinking: z.string() });
export type PartialReply = z.infer<typeof PartialReply>;

/** What a thread's live stream carries. */
export type Frame = JournalEvent | Delta | Progress;

export const RunStatus = z.enum(["queued", "running", "waiting", "paused", "done", "stopped", "failed"]);
export type RunStatus = z.infer<typeof RunStatus>;

export const CallStatus = z.enum(["pending", "asking", "running", "ok", "error", "denied", "stopped", "unknown"]);
export type CallStatus = z.infer<typeof CallStatus>;
