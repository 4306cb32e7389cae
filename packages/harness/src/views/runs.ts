import { type EventOf, type FileChange, type JournalEvent, type RunStatus, type Shortage, textOf } from "../journal";
import { type Calls, type CallView, callsOf, foldCalls } from "./calls";
import { mergeChanges } from "./files";
import { updateLast } from "./lists";
import { type RequestView, startRequest } from "./requests";

export interface RunView {
  id: string;
  /** The id of the person whom it acts for. */
  person: string;
  purpose: EventOf<"run.queued">["purpose"];
  /** The event of its latest message. Zero if it has none. */
  messageSeq: number;
  /** A fork's copy of another thread's run. It cost this thread nothing. */
  inherited: boolean;
  /** What its subagents used, once they have reported back. */
  delegated: { microUsd: number; tokens: number };
  status: RunStatus;
  /** Someone pressed Stop, and the run has not ended yet. */
  stopping: boolean;
  /** Why it was stopped, if nobody pressed Stop. */
  stopCause?: EventOf<"run.stopping">["cause"];
  /** Why the run is paused or waiting. Null at all other times. */
  reason: EventOf<"run.paused" | "run.waiting">["reason"] | null;
  /** The budget that is in its way, for the reasons `budget` and `hold`. */
  shortage: Shortage | null;
  /** Why the run is paused, waits for a hold or has failed, for people. */
  message: string | null;
  /** The kind of failure that ended the run. */
  failure: EventOf<"run.ended">["reason"];
  /** Null until a worker takes the run up. */
  setup: EventOf<"run.started"> | null;
  requests: readonly RequestView[];
  files: readonly FileChange[];
  /** The calls that act on the world. */
  actions: Calls;
  /** Why the next request waits for its provider. */
  delay: EventOf<"run.delayed">["reason"] | null;
  /** Up to the latest pause, wait or end. Time spent paused or waiting for a person does not count. */
  workedMs: number;
  workingSince: number | null;
}

const unhindered = { reason: null, shortage: null, message: null };

export function foldRuns(runs: readonly RunView[], event: JournalEvent): readonly RunView[] {
  if (event.type === "run.queued") {
    // A run that stands in line behind another starts its clock when it starts.
    return [...runs, { ...queued(event), ...(runs.some(isUnfinished) && { workingSince: null }) }];
  }
  if (event.type === "thread.forked") return runs.map((run) => ({ ...run, inherited: true }));
  return updateLast(
    runs,
    (run) => run.id === event.runId,
    (run) => foldActions(foldRun(run, event, runs), event, runs),
  );
}

function queued(event: EventOf<"run.queued">): RunView {
  return {
    id: event.runId,
    person: event.person,
    purpose: event.purpose,
    messageSeq: 0,
    inherited: false,
    delegated: { microUsd: 0, tokens: 0 },
    status: "queued",
    stopping: false,
    ...unhindered,
    failure: undefined,
    setup: null,
    requests: [],
    files: [],
    actions: [],
    delay: null,
    workedMs: 0,
    workingSince: event.at,
  };
}

function foldRun(run: RunView, event: JournalEvent, runs: readonly RunView[]): RunView {
  switch (event.type) {
    case "run.started":
      return { ...run, ...unhindered, status: "running", setup: event, workingSince: run.workingSince ?? event.at };
    case "run.waiting":
      return { ...rested(run, event.at), ...hindranceOf(event), status: "waiting" };
    case "call.decided":
      return unparked(run, event.at);
    case "message.added":
      return { ...unparked(run, event.at), messageSeq: event.seq };
    case "run.delayed":
      return { ...run, delay: event.reason };
    case "run.paused":
      return { ...rested(run, event.at), ...hindranceOf(event), status: "paused" };
    case "run.woken":
    case "run.resumed":
      return { ...run, ...unhindered, status: "queued", workingSince: event.at };
    case "run.stopping":
      return { ...run, stopping: true, stopCause: event.cause };
    case "run.ended":
      return {
        ...rested(run, event.at),
        ...unhindered,
        status: event.status,
        stopping: false,
        message: event.message ?? null,
        failure: event.reason,
      };
    case "request.started":
      return { ...run, delay: null, requests: [...run.requests, startRequest(event, latestRequest(runs))] };
    case "request.replied":
    case "request.failed":
      return { ...run, requests: settle(run.requests, event) };
    case "call.ended": {
      const { spent } = event;
      if (!spent) return run;
      return {
        ...run,
        delegated: { microUsd: run.delegated.microUsd + spent.microUsd, tokens: run.delegated.tokens + spent.tokens },
      };
    }
    case "files.changed":
      return { ...run, files: mergeChanges(run.files, event.changes) };
    default:
      return run;
  }
}

function unparked(run: RunView, at: number): RunView {
  return run.status === "waiting" ? { ...run, ...unhindered, status: "queued", workingSince: at } : run;
}

function hindranceOf(event: EventOf<"run.paused" | "run.waiting">): Pick<RunView, keyof typeof unhindered> {
  return { reason: event.reason, shortage: event.shortage ?? null, message: event.message ?? null };
}

function foldActions(run: RunView, event: JournalEvent, runs: readonly RunView[]): RunView {
  const added = event.type === "request.replied" ? callsOf(event).filter((call) => call.action) : [];
  if (added.length > 0) return { ...run, actions: [...run.actions, ...added] };
  const actions = foldCalls(run.actions, event, (id) => actionOf(runs, id));
  return actions === run.actions ? run : { ...run, actions };
}

export function actionOf(runs: readonly RunView[], callId: string): CallView | undefined {
  return runs.flatMap((run) => run.actions).findLast((call) => call.id === callId);
}

/** The requests that held the thread's context, as those for a summary do not. */
export function contextRequestsOf(runs: readonly RunView[]): RequestView[] {
  return runs.flatMap((run) => run.requests).filter(({ started }) => !started.purpose);
}

export function latestContextRequest(runs: readonly RunView[]): RequestView | undefined {
  const isOfContext = ({ started }: RequestView): boolean => !started.purpose;
  return runs.findLast((run) => run.requests.some(isOfContext))?.requests.findLast(isOfContext);
}

export function latestRequest(runs: readonly RunView[]): RequestView | undefined {
  return runs.findLast((run) => run.requests.length > 0)?.requests.at(-1);
}

function rested(run: RunView, at: number): RunView {
  const workedMs = run.workedMs + Math.max(0, at - (run.workingSince ?? at));
  return { ...run, workedMs, workingSince: null, delay: null };
}

function settle(
  requests: readonly RequestView[],
  outcome: NonNullable<RequestView["outcome"]>,
): readonly RequestView[] {
  return updateLast(
    requests,
    ({ started }) => started.request === outcome.request,
    (request) => ({ ...request, outcome }),
  );
}

export function isWorking(status: RunStatus): boolean {
  return status === "queued" || status === "running" || status === "waiting";
}

export function isUnfinished({ status }: Pick<RunView, "status">): boolean {
  return isWorking(status) || status === "paused";
}

/** The only one of a thread's runs that can move. */
export function currentRunOf(runs: readonly RunView[]): RunView | undefined {
  return runs.find(isUnfinished);
}

/** The text of the run's last reply. */
export function answerOf(run: RunView): string {
  const outcome = run.requests.findLast(({ started }) => !started.purpose)?.outcome;
  if (!outcome) return "";
  return outcome.type === "request.replied" ? textOf(outcome.blocks) : outcome.partialText;
}

export interface PendingRetry {
  at: number;
  inMs: number;
  reason: string;
}

/** Null unless the run is waiting to send a failed request again. */
export function pendingRetryOf(run: RunView): PendingRetry | null {
  const outcome = run.requests.at(-1)?.outcome;
  if (run.status !== "running" || outcome?.type !== "request.failed" || outcome.retryInMs === undefined) return null;
  return { at: outcome.at + outcome.retryInMs, inMs: outcome.retryInMs, reason: outcome.failure.message };
}
