// What events are made of.
import { z } from "zod";
import { Image } from "./blocks";
import { Untrusted } from "./taint";

export const Count = z.number().int().nonnegative();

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

export const WireFormat = z.enum(["anthropic", "openai"]);
export type WireFormat = z.infer<typeof WireFormat>;

/** How hard a model is asked to think. */
export const Effort = z.enum(
  ["low", "medium", "high", "xhigh", "max"],
  "The effort must be low, medium, high, xhigh or max.",
);
export type Effort = z.infer<typeof Effort>;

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
  /** Null when no rule matched, which is a deny, and where the harness asks or refuses of its own accord. */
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
  /** The tool acts on the world. */
  outside: z.literal(true).optional(),
  /** For a tool that fetches a web address: whether a person or a page gave that address word for word. */
  address: z.enum(["supplied", "unsupplied"]).optional(),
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

/** How many secrets were replaced by placeholders on the way in. */
export const masked = Count.optional();

export const CallResult = z.object({
  status: z.enum(["ok", "error", "denied", "stopped", "unknown"]),
  /** What the model is told, but for the frame that `asTold` puts around untrusted text. */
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
  untrusted: Untrusted.optional(),
  /** Present for an outside action. */
  action: ActionOutcome.exclude(["running"]).optional(),
  images: z.array(Image).optional(),
  /** The versions of folders' files that the model has now read, or been warned of. */
  saw: z.array(z.object({ path: z.string(), sha256: z.string() })).optional(),
  /** The tool did not run: this is what the same call returned in the run that is being replayed. */
  replayed: z.literal(true).optional(),
  /** What the call's subagents used, which counts against the run's limits. */
  spent: z.object({ microUsd: Count, tokens: Count }).optional(),
});
export type CallResult = z.infer<typeof CallResult>;

export const Subagent = z.object({ title: z.string(), threadId: z.string(), runId: z.string() });
export type Subagent = z.infer<typeof Subagent>;
