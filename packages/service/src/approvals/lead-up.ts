import {
  type CallBlock,
  type CallStatus,
  type EventOf,
  type FileAccess,
  harnessLimits,
  type JournalEvent,
  textOf,
  toolOf,
} from "@roundtrip/harness";
import { fileKindsOf, isSavedResult, shellName } from "@roundtrip/tools";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import type { Call } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { type ApprovalOfRun, factsOf } from "./lookup";
import type { Sight } from "./sight";

interface CallStep {
  kind: "call";
  id: string;
  tool: string;
  input: string;
  /** Null if there was none yet when the question was asked. */
  result: string | null;
  untrusted: boolean;
}

type Words = { kind: "message" | "reply"; text: string } | { kind: "gap" };

/** A withheld call may tell of files that the viewer may not read, and has neither arguments nor a result. */
export type LeadUpStep = Words | (CallStep & { status: CallStatus; withheld: boolean });

/** The run up to the ask, oldest first: its latest steps and, across a gap, its earlier messages. */
export async function leadUpTo(db: Db, approval: ApprovalOfRun, sight: Sight): Promise<LeadUpStep[]> {
  const steps = await latestSteps(db, approval);
  const ids = steps.flatMap((step) => (step.kind === "call" ? step.id : []));
  const rows = await db.call.findMany({
    where: { runId: approval.runId, id: { in: ids } },
    include: { approvals: { where: { editedInput: { not: null } }, select: { id: true } } },
  });

  return steps.flatMap((step): LeadUpStep | [] => {
    if (step.kind !== "call") return step;
    const row = rows.find(({ id }) => id === step.id);
    if (!row) return [];
    const withheld = !reachOf(row, row.approvals.length > 0).every(({ kind, path }) =>
      kind === "list" ? sight.readsAllIn(path) : sight.reads(path),
    );
    return { ...step, status: row.status, withheld, ...(withheld && { input: "", result: null }) };
  });
}

/** The files that a call's arguments and result may tell of. Where its record leaves a doubt, that is all of them. */
function reachOf(call: Call, isEdited: boolean): FileAccess[] {
  const { files = [], abridged } = factsOf(call) ?? {};
  // A command can print any file of its copy.
  if (call.tool === shellName) return [{ kind: "list", path: "." }];
  if (files.length === 0 && !fileKindsOf(call.tool)) return [];
  const isInDoubt =
    files.length === 0 ||
    (abridged && files.length >= harnessLimits.factFilesMax) ||
    // The record is of the latest arguments, which need not be the ones that are shown.
    isEdited ||
    // A refusal suggests other files by name.
    call.status === "error" ||
    // A saved result can be that of any earlier call.
    files.some(({ path }) => isSavedResult(path));
  return isInDoubt ? [{ kind: "list", path: "." }] : files;
}

/** Goes backwards, so a call's result and its edit are met before the call. */
async function latestSteps(db: Db, approval: ApprovalOfRun): Promise<(Words | CallStep)[]> {
  const steps: (Words | CallStep)[] = [];
  const later = new Map<string, Partial<CallStep>>();
  const learn = (callId: string, news: Partial<CallStep>): unknown =>
    later.set(callId, { ...news, ...later.get(callId) });
  const skip = (): unknown => steps.at(-1)?.kind === "gap" || steps.push({ kind: "gap" });
  let messages = 0;

  for await (const event of runBackwards(db, approval)) {
    if (event.type === "run.queued") return steps.reverse();
    const isFull = steps.length >= limits.leadUpStepsMax;
    if (event.type === "message.added") {
      if (++messages > limits.leadUpMessagesMax) break;
      steps.push({ kind: "message", text: clip(event.text) });
    } else if (event.type === "request.replied") {
      const own = stepsOf(event, approval.callId, later).reverse();
      const kept = own.slice(0, isFull ? 0 : limits.leadUpStepsMax - steps.length);
      steps.push(...kept);
      if (kept.length < own.length) skip();
    } else if (!isFull && event.type === "call.ended") {
      learn(event.callId, { result: clip(event.text), untrusted: event.untrusted !== undefined });
    } else if (!isFull && event.type === "call.decided" && event.input) {
      learn(event.callId, { input: clip(event.input) });
    }
  }
  skip();
  return steps.reverse();
}

/** The model's thinking is left out: it can hold anything from the rest of the thread. */
function stepsOf(
  { blocks }: EventOf<"request.replied">,
  askedCallId: string,
  later: ReadonlyMap<string, Partial<CallStep>>,
): (Words | CallStep)[] {
  const text = textOf(blocks).trim();
  const calls = blocks
    .filter((block): block is CallBlock => block.type === "call" && block.id !== askedCallId)
    .map((block): CallStep => {
      const { id, input } = block;
      return {
        kind: "call",
        id,
        tool: toolOf(block),
        input: clip(input),
        result: null,
        untrusted: false,
        ...later.get(id),
      };
    });
  return text ? [{ kind: "reply", text: clip(text) }, ...calls] : calls;
}

async function* runBackwards(db: Db, { seq, runId, run }: ApprovalOfRun): AsyncGenerator<JournalEvent> {
  const floor = Math.max(0, seq - limits.leadUpEventsMax);
  for (let upTo = seq; upTo > floor; upTo -= limits.eventsPerRead) {
    const events = await readEvents(db, run.threadId, Math.max(floor, upTo - limits.eventsPerRead), upTo);
    yield* events.filter((event) => event.runId === runId).reverse();
  }
}

function clip(text: string): string {
  const over = text.length - limits.leadUpTextCharsMax;
  if (over <= 0) return text;
  return `${text.slice(0, -over).toWellFormed()}\n[${over.toLocaleString("en")} more characters]`;
}
