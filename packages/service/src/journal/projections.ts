import {
  type ActionOutcome,
  type CallStatus,
  type Effect,
  type JournalEvent,
  type RunStatus,
  toolOf,
} from "@roundtrip/harness";
import { limits } from "../limits";
import { storable } from "../platform/packing";

// These are read by the commit statement as records, so they are named as its columns are.
interface RunChange {
  id: string;
  status?: RunStatus;
  reason?: string;
  message?: string;
  agent_version?: number;
  request_count?: number;
  reply_seq?: number;
  first_seq: number;
  last_seq: number;
  added_micro_usd: number;
}

interface CallChange {
  run_id: string;
  id: string;
  status?: CallStatus;
  action?: ActionOutcome;
  /** The five below come together, from a verdict. */
  effect?: Effect;
  rule?: string | null;
  rule_version?: number | null;
  facts?: string;
  judged_at?: Date;
  /** The three below are present only for a call that is new in this commit. */
  reply_seq?: number;
  position?: number;
  tool?: string;
}

interface NewApproval {
  id: string;
  run_id: string;
  call_id: string;
  seq: number;
  status: "pending" | "withdrawn";
  expires_at: Date;
  approvers: string[];
}

interface FileChange {
  path: string;
  sha256: string | null;
  bytes: number;
}

export interface Projections {
  runs: RunChange[];
  calls: CallChange[];
  approvals: NewApproval[];
  files: FileChange[];
}

/**
 * What a commit's events change in the other tables: one change a row, as one statement needs. What people post, such
 * as a decision, has changed its rows already.
 */
export function project(events: readonly JournalEvent[]): Projections {
  return {
    runs: projectRuns(events),
    calls: projectCalls(events),
    approvals: projectApprovals(events),
    files: lastOfEach(
      events.flatMap((event) => (event.type === "files.changed" ? event.changes : [])).filter(({ folder }) => !folder),
      ({ path }) => path,
    ),
  };
}

function projectRuns(events: readonly JournalEvent[]): RunChange[] {
  const runs = new Map<string, RunChange>();
  for (const event of events) {
    if (!event.runId) continue;
    const change = runChangeOf(event);
    const before = runs.get(event.runId);
    const added = (before?.added_micro_usd ?? 0) + (change.added_micro_usd ?? 0);
    const span = { first_seq: before?.first_seq ?? event.seq, last_seq: event.seq };
    runs.set(event.runId, { ...before, ...change, ...span, id: event.runId, added_micro_usd: added });
  }
  return [...runs.values()];
}

function runChangeOf(event: JournalEvent): Partial<RunChange> {
  switch (event.type) {
    case "run.started":
      return { status: "running", ...why({}), agent_version: event.agent.version };
    case "run.woken":
    case "run.resumed":
      return { status: "queued", ...why({}) };
    case "run.waiting":
      return { status: "waiting", ...why(event) };
    case "run.paused":
      return { status: "paused", ...why(event) };
    case "run.ended":
      return { status: event.status, ...why(event) };
    case "request.started":
      return { request_count: event.request };
    case "request.replied":
      return { reply_seq: event.seq, added_micro_usd: event.costMicroUsd ?? 0 };
    case "request.failed":
      return { added_micro_usd: event.costMicroUsd ?? 0 };
    default:
      return {};
  }
}

/** A change of status always replaces both, if only by nothing. */
function why({ reason, message }: { reason?: string; message?: string }): Partial<RunChange> {
  return { reason, message: message && storable(message) };
}

function projectCalls(events: readonly JournalEvent[]): CallChange[] {
  return lastOfEach(events.flatMap(callChangesOf), ({ id }) => id);
}

function callChangesOf(event: JournalEvent): CallChange[] {
  switch (event.type) {
    case "request.replied":
      return event.blocks
        .filter((block) => block.type === "call")
        .map((block, position) => ({
          run_id: event.runId,
          id: block.id,
          status: "pending",
          action: block.outside && "not_started",
          reply_seq: event.seq,
          position,
          tool: storable(toolOf(block).slice(0, limits.toolPatternCharsMax)),
        }));
    case "call.judged": {
      const { effect, rule } = event.verdict;
      const verdict = { effect, rule: rule?.name ?? null, rule_version: rule?.version ?? null };
      const facts = JSON.stringify(event.facts);
      return [{ run_id: event.runId, id: event.callId, ...verdict, facts, judged_at: new Date(event.at) }];
    }
    case "call.asked":
      return [changeOf(event, "asking", undefined)];
    case "call.started":
      return [changeOf(event, "running", event.outside && "running")];
    case "call.ended":
      return [changeOf(event, event.status, event.action)];
    default:
      return [];
  }
}

function changeOf(call: { runId: string; callId: string }, status: CallStatus, action?: ActionOutcome): CallChange {
  return { run_id: call.runId, id: call.callId, status, ...(action && { action }) };
}

/** A message or a stop that came in before an ask was saved found no approval to withdraw, so that is done here. */
function projectApprovals(events: readonly JournalEvent[]): NewApproval[] {
  const asks = events.filter((event) => event.type === "call.asked");
  return asks.map(({ approvalId, runId, callId, seq, expiresAt, approvers = [] }) => {
    const overtaken = events.some(
      (later) =>
        later.seq > seq && later.runId === runId && /^(message\.added|run\.stopping|run\.ended)$/.test(later.type),
    );
    const status = overtaken ? "withdrawn" : "pending";
    return { id: approvalId, run_id: runId, call_id: callId, seq, status, expires_at: new Date(expiresAt), approvers };
  });
}

/** Lays later changes over earlier ones with the same key. */
function lastOfEach<Change>(changes: Change[], keyOf: (change: Change) => string): Change[] {
  const merged = new Map<string, Change>();
  for (const change of changes) merged.set(keyOf(change), { ...merged.get(keyOf(change)), ...change });
  return [...merged.values()];
}
