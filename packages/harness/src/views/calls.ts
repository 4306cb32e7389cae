import {
  type ActionOutcome,
  type CallStatus,
  type EventOf,
  type JournalEvent,
  type Progress,
  type Subagent,
  toolOf,
  type Verdict,
} from "../journal";
import { updateEach, updateLast } from "./lists";

export interface CallView {
  key: string;
  id: string;
  runId: string;
  /** The name that rules use. */
  tool: string;
  /** As the model wrote it, so not always JSON. */
  input: string;
  /** What an approver put in its place. */
  editedInput: string | null;
  status: CallStatus;
  /** Stays null for a call that never reached the gate: an unknown tool, or bad arguments. */
  verdict: Verdict | null;
  /** The latest, if the call was asked about more than once. */
  ask: AskView | null;
  /** Those before it, as when two groups must each approve. */
  earlierAsks: readonly AskView[];
  result: EventOf<"call.ended"> | null;
  /** The latest that it has told of itself, until it has a result. */
  progress: Progress | null;
  /** Null unless the tool acts on the world. */
  action: ActionOutcome | null;
  /** What a person found out about an unknown outcome. */
  happened: boolean | null;
  subagents: readonly Subagent[];
}

export interface AskView {
  asked: EventOf<"call.asked">;
  /** A message leaves it `withdrawn`, and the run's end `stopped`. */
  state: "open" | "approved" | "denied" | "expired" | "withdrawn" | "stopped";
  decided: EventOf<"call.decided"> | null;
  /** The earlier call whose unknown outcome is the reason for asking. */
  earlier: { input: string; happened: boolean | null } | null;
}

export type Calls = readonly CallView[];

const stateAfter = { approve: "approved", deny: "denied", expire: "expired" } as const;

export function callsOf({ seq, runId, blocks }: EventOf<"request.replied">): CallView[] {
  return blocks
    .filter((block) => block.type === "call")
    .map((block, index) => ({
      key: `${seq}.${index}`,
      id: block.id,
      runId,
      tool: toolOf(block),
      input: block.input,
      editedInput: null,
      status: "pending",
      verdict: null,
      ask: null,
      earlierAsks: [],
      result: null,
      progress: null,
      action: block.outside ? "not_started" : null,
      happened: null,
      subagents: [],
    }));
}

/** `known` finds a call anywhere in the thread. Calls that the event leaves alone keep their identity, as does the list. */
export function foldCalls(calls: Calls, event: JournalEvent, known: (id: string) => CallView | undefined): Calls {
  switch (event.type) {
    case "call.judged":
      return update(calls, event, () => ({ verdict: event.verdict }));
    case "call.asked":
      return update(calls, event, ({ ask, earlierAsks }) => ({
        status: "asking",
        ask: askOf(event, known),
        earlierAsks: ask ? [...earlierAsks, ask] : earlierAsks,
      }));
    case "call.decided":
      return update(calls, event, (call) => decided(call, event));
    case "call.started":
      return update(calls, event, ({ action }) => ({ status: "running", action: event.outside ? "running" : action }));
    case "call.delegated":
      return update(calls, event, () => ({ subagents: event.subagents }));
    case "call.ended":
      return update(calls, event, (call) => ({
        ...closed(call, "stopped"),
        status: event.status,
        result: event,
        progress: null,
        action: event.action ?? call.action,
      }));
    case "call.settled":
      return updateEach(calls, (call) => settled(call, event));
    case "message.added":
      return updateEach(calls, (call) => (call.runId === event.runId ? closed(call, "withdrawn") : call));
    case "run.stopping":
      return updateEach(calls, (call) => (call.runId === event.runId ? closed(call, "stopped") : call));
    default:
      return calls;
  }
}

export function withProgress(calls: Calls, progress: Progress): Calls {
  return update(calls, progress, () => ({ progress }));
}

function update(calls: Calls, { callId }: { callId: string }, change: (call: CallView) => Partial<CallView>): Calls {
  return updateLast(
    calls,
    (call) => call.id === callId && call.result === null,
    (call) => ({ ...call, ...change(call) }),
  );
}

function askOf(asked: EventOf<"call.asked">, known: (id: string) => CallView | undefined): AskView {
  const call = asked.unknownCallId === undefined ? undefined : known(asked.unknownCallId);
  const earlier = call ? { input: call.editedInput ?? call.input, happened: call.happened } : null;
  return { asked, state: "open", decided: null, earlier };
}

function decided({ ask, editedInput }: CallView, event: EventOf<"call.decided">): Partial<CallView> {
  if (ask?.asked.approvalId !== event.approvalId) return {};
  // A new ask or a refusal follows.
  if (event.decision === "supersede") return { status: "pending", ask: null };
  return {
    status: "pending",
    ask: { ...ask, state: stateAfter[event.decision], decided: event },
    editedInput: event.input ?? editedInput,
  };
}

function closed(call: CallView, state: "withdrawn" | "stopped"): CallView {
  return call.ask?.state === "open" ? { ...call, status: "pending", ask: { ...call.ask, state } } : call;
}

function settled(call: CallView, { callId, happened }: EventOf<"call.settled">): CallView {
  if (call.id === callId) return { ...call, happened, action: happened ? "done" : "not_started" };
  const { ask } = call;
  if (!ask?.earlier || ask.asked.unknownCallId !== callId) return call;
  return { ...call, ask: { ...ask, earlier: { ...ask.earlier, happened } } };
}
