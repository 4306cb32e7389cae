import type { DraftOf } from "@roundtrip/harness";
import type { Post } from "../journal/post";
import { requireActive } from "../people/lookup";
import type { Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { firstUnfinishedRun, unfinished } from "./lookup";

// Each of these runs with the journal locked. It changes the run's row at once, because its event may wait in the inbox.

export async function queueRun(
  tx: Db,
  post: Post,
  threadId: string,
  person: Pick<Person, "id">,
  errand: Pick<DraftOf<"run.queued">, "purpose" | "prompt"> = {},
): Promise<string> {
  await requireActive(tx, person.id);
  const { _max } = await tx.run.aggregate({ where: { threadId }, _max: { ordinal: true } });
  const { id } = await tx.run.create({ data: { threadId, personId: person.id, ordinal: (_max.ordinal ?? 0) + 1 } });
  post({ type: "run.queued", runId: id, person: person.id, ...errand });
  return id;
}

/** A message joins its sender's unfinished run and sets it going again. A run that is being stopped takes no more. */
export async function joinOrQueueRun(tx: Db, post: Post, threadId: string, person: Person): Promise<string> {
  const own = await tx.run.findFirst({ where: { threadId, personId: person.id, stopping: false, ...unfinished } });
  if (!own) return queueRun(tx, post, threadId, person);
  await resume(tx, post, own.id, person);
  await withdrawApprovals(tx, own.id);
  await unpark(tx, own.id);
  return own.id;
}

export async function resume(
  tx: Db,
  post: Post,
  runId: string,
  person: Pick<Person, "id">,
): Promise<"resumed" | "notPaused"> {
  const run = await tx.run.findFirst({ where: { id: runId, status: "paused", stopping: false } });
  if (!run) return "notPaused";
  await tx.run.update({ where: { id: runId }, data: { status: "queued", reason: null, message: null } });
  // Resuming grants the run's own limits afresh, and a run that a budget paused has not used them up.
  post(run.reason === "budget" ? { type: "run.woken", runId } : { type: "run.resumed", runId, person: person.id });
  return "resumed";
}

/** Sets going a run that is held up for one of these reasons. */
export async function wake(tx: Db, post: Post, runId: string, reasons: string[]): Promise<"woken" | "tooLate"> {
  const { count } = await tx.run.updateMany({
    where: { id: runId, stopping: false, status: { in: ["waiting", "paused"] }, reason: { in: reasons } },
    data: { status: "queued", reason: null, message: null },
  });
  if (count === 0) return "tooLate";
  post({ type: "run.woken", runId });
  return "woken";
}

export async function requestStop(
  tx: Db,
  post: Post,
  runId: string,
  why: Pick<DraftOf<"run.stopping">, "person" | "cause">,
): Promise<"stopping" | "tooLate"> {
  const { count } = await tx.run.updateMany({
    where: { id: runId, stopping: false, ...unfinished },
    data: { stopping: true },
  });
  if (count === 0) return "tooLate";
  await withdrawApprovals(tx, runId);
  post({ type: "run.stopping", runId, ...why });
  await endIfInLine(tx, post, runId);
  return "stopping";
}

/** A run that waits behind another has done nothing, so it ends without the loop, which minds only the first. */
async function endIfInLine(tx: Db, post: Post, runId: string): Promise<void> {
  const { threadId } = await tx.run.findUniqueOrThrow({ where: { id: runId } });
  if ((await firstUnfinishedRun(tx, threadId))?.id === runId) return;
  await tx.run.update({ where: { id: runId }, data: { status: "stopped" } });
  post({ type: "run.ended", runId, status: "stopped" });
}

export async function unpark(tx: Db, runId: string): Promise<void> {
  await tx.run.updateMany({
    where: { id: runId, status: "waiting" },
    data: { status: "queued", reason: null, message: null },
  });
}

async function withdrawApprovals(tx: Db, runId: string): Promise<void> {
  await tx.approval.updateMany({ where: { runId, status: "pending" }, data: { status: "withdrawn" } });
}

/** Records what a person found out about an action whose outcome was unknown. Saying the same again changes nothing. */
export async function settle(tx: Db, post: Post, finding: DraftOf<"call.settled">): Promise<"settled" | "known"> {
  const call = { runId: finding.runId, id: finding.callId, status: "unknown" } as const;
  const action = finding.happened ? "done" : "not_started";
  const { count } = await tx.call.updateMany({ where: { ...call, action: "unknown" }, data: { action } });
  if (count === 1) post(finding);
  return (await tx.call.count({ where: { ...call, action } })) === 1 ? "settled" : "known";
}
