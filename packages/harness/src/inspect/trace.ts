import type {
  CallStatus,
  Compaction,
  EventOf,
  Failure,
  Makeup,
  Price,
  RunStatus,
  Subagent,
  Summary,
  Usage,
  Verdict,
  WireFormat,
} from "../journal";

/** Raise it when the same events would fold to another trace, so that saved ones are no longer used. */
export const traceVersion = 4;

/** What happened in one run, without its long texts. It is plain data, so a server can begin one and a browser go on. */
export interface Trace {
  runId: string;
  /** The last event folded in, and so where a stream should resume. */
  seq: number;
  status: RunStatus;
  reason: string | null;
  message: string | null;
  /** Null until a worker takes the run up. */
  setup: Pick<EventOf<"run.started">, "agent" | "model"> | null;
  /** The start of its first message. */
  prompt: string;
  startedAt: number;
  /** The time up to `phaseSince`. */
  time: Record<Phase, number>;
  /** Null once the run has ended. */
  phase: Phase | null;
  phaseSince: number;
  /** The stretches in which it waited for a person. */
  waits: readonly { from: number; to: number | null }[];
  requests: readonly TracedRequest[];
  calls: readonly TracedCall[];
  compactions: readonly TracedCompaction[];
  /** The change that the next request will be the first to show. */
  boundary: Boundary | null;
  /** The text so far of the reply that is under way. */
  streamed: string;
  /** How many secrets were masked in its messages and results. */
  masked: number;
}

/** `queue` is all time spent in the harness: waiting for a worker, a slot or a hold, and between steps. */
export type Phase = "queue" | "model" | "tools" | "person";

/** Why a request does not simply extend the one before it. */
export type Boundary = "configured" | "edited" | EventOf<"context.trimmed">["edit"];

/** A compaction, by the number of the first request that was to hold its outcome. */
export interface TracedCompaction extends Pick<Compaction, "tokensBefore" | "tokensAfter"> {
  request: number;
  lost: Summary["lost"];
}

export interface TracedRequest {
  n: number;
  /** `provider/id` */
  model: string;
  contextTokens: number;
  maxTokens: number;
  makeup: Makeup;
  boundary: Boundary | null;
  purpose?: "summary";
  reconstructed?: true;
  /** Absent for Anthropic's. */
  format?: WireFormat;
  /** About how many tokens the prompt had, if its server seems to have cut it. */
  uncutTokens?: number;
  startedAt: number;
  /** Null while it is under way. */
  endedAt: number | null;
  usage: Usage | null;
  price: Price | null;
  costMicroUsd: number;
  estimated: boolean;
  reply: TracedReply | null;
  failure: (Failure & { retryInMs: number | null }) | null;
}

export interface TracedReply {
  stop: EventOf<"request.replied">["stop"];
  /** The start of its text. */
  text: string;
  digest: string;
  /** Its text has a word for an error or a failure. */
  admitsTrouble: boolean;
}

export interface TracedCall {
  id: string;
  /** The request whose reply made it. */
  request: number;
  tool: string;
  /** Its arguments on one line, cut short. */
  line: string;
  /** Each argument as JSON text, or as a digest if it is long. */
  values: Record<string, string>;
  isAction: boolean;
  status: CallStatus;
  verdict: Verdict | null;
  startedAt: number | null;
  endedAt: number | null;
  result: TracedResult | null;
  /** What a person found out about an unknown outcome. */
  happened?: boolean;
  subagents?: Subagent[];
}

export interface TracedResult
  extends Pick<EventOf<"call.ended">, "summary" | "uncutChars" | "invalid" | "masked" | "replayed" | "spent"> {
  /** The start of what the model was told. */
  text: string;
  chars: number;
  digest: string;
  isEmpty: boolean;
  /** Its source in words, if nobody vouches for its text. */
  untrustedFrom?: string;
  durationMs: number;
}

export function emptyTrace(runId: string): Trace {
  return {
    ...{ runId, seq: 0, status: "queued", reason: null, message: null, setup: null, prompt: "", startedAt: 0 },
    ...{ time: { queue: 0, model: 0, tools: 0, person: 0 }, phase: null, phaseSince: 0, waits: [] },
    ...{ requests: [], calls: [], compactions: [], boundary: null, streamed: "", masked: 0 },
  };
}

/** The calls of each request that made any, by its number. */
export function callsByRequest({ calls }: Pick<Trace, "calls">): Map<number, TracedCall[]> {
  const grouped = new Map<number, TracedCall[]>();
  for (const call of calls) {
    const siblings = grouped.get(call.request);
    if (siblings) siblings.push(call);
    else grouped.set(call.request, [call]);
  }
  return grouped;
}
