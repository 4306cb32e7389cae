import type { Draft } from "@roundtrip/harness";
import { agentDefinition, mayUse } from "../agents/lookup";
import { firstPick } from "../agents/models";
import { audit } from "../audit/record";
import { openTo } from "../folders/lookup";
import { appendToNew } from "../journal/post";
import { limits } from "../limits";
import { deactivated, notDeactivated } from "../people/lookup";
import { ServiceError } from "../platform/errors";
import type { Firing } from "../platform/generated/client";
import type { Db, Service } from "../platform/service";
import { agentMask, heldCredentials } from "../providers/mask";
import { availableModels } from "../providers/models";
import { admitRuns } from "../runs/admission";
import { queueRun } from "../runs/transitions";
import { subjectOf } from "../threads/lookup";
import { type FullSchedule, withParties } from "./lookup";
import { localTime, scheduleNote } from "./note";
import { lockSchedule, overlapOf } from "./overlap";
import { StoredFolders } from "./schema";
import { nextTime } from "./timetable";

type Outcome = Partial<Pick<Firing, "threadId" | "runId" | "problem" | "isSkipped" | "isOver">>;

/** Times that passed while Roundtrip was down are made up for by one run. */
export async function fireDueSchedules(service: Service): Promise<void> {
  const due = await service.db.schedule.findMany({
    where: { nextAt: { lte: new Date(service.now()) } },
    select: { id: true },
    orderBy: { nextAt: "asc" },
    take: limits.sweptRowsMax,
  });
  for (const { id } of due) {
    await fire(service, id, "due").catch((err: unknown) => service.log.warn({ err, id }, "A schedule could not start"));
  }
}

/**
 * One transaction, with the schedule locked, moves its time on and makes its run. So each time fires once however many
 * processes see it, and no crash loses it. Null if the schedule is gone, or not due after all.
 */
export async function fire(service: Service, id: string, cause: "due" | "manual"): Promise<Firing | null> {
  const fired = await service.db.$transaction(async (tx) => {
    await lockSchedule(tx, id);
    const schedule = await tx.schedule.findUnique({ where: { id }, include: withParties });
    const at = new Date(service.now());
    if (!schedule || (cause === "due" && !(schedule.nextAt && schedule.nextAt <= at))) return null;
    const { owner } = schedule;
    if (cause === "due") {
      await tx.schedule.update({
        where: { id },
        data: { nextAt: owner.deactivatedAt ? null : nextTime(schedule, at.getTime()) },
      });
    }
    const outcome = await attempt(service, tx, schedule, at);
    // Whoever pressed Run now is told at once, and no record is needed.
    if (cause === "manual" && outcome.problem) throw new ServiceError("conflict", outcome.problem);
    const firing = await tx.firing.create({ data: { scheduleId: id, at, isManual: cause === "manual", ...outcome } });
    if (outcome.problem) await forgetIdleFirings(tx, id);
    return { firing, owner };
  });
  if (fired?.firing.runId) await admitRuns(service, fired.owner.id);
  return fired?.firing ?? null;
}

async function attempt(service: Service, tx: Db, schedule: FullSchedule, at: Date): Promise<Outcome> {
  const problem = await overlapOf(tx, schedule.id);
  if (problem) return { problem, isSkipped: true, isOver: true };
  try {
    return await start(service, tx, schedule, at);
  } catch (error) {
    if (error instanceof ServiceError) return { problem: error.message };
    throw error;
  }
}

/** Checks all that its owner would be refused today, before it writes anything. */
async function start(service: Service, tx: Db, schedule: FullSchedule, at: Date): Promise<Outcome> {
  const { owner, agent, name, notify } = schedule;
  if (owner.deactivatedAt) throw deactivated(owner.email);
  if (!mayUse(owner, agent)) {
    throw new ServiceError("forbidden", `The agent ${agent.name} was removed or is no longer open to ${owner.email}.`);
  }
  const definition = await agentDefinition(tx, agent.id, agent.version);
  const model = firstPick(owner, definition, await availableModels(tx));
  const folders = StoredFolders.parse(schedule.folders);
  for (const { folderId, address } of folders) {
    if ((await tx.folder.count({ where: { id: folderId, ...openTo(owner) } })) > 0) continue;
    throw new ServiceError("forbidden", `The folder ${address} was deleted or is no longer open to ${owner.email}.`);
  }
  const mask = agentMask(await heldCredentials(service, tx), definition);
  const [note, { text, masked }] = [await scheduleNote(tx, schedule, at), mask(schedule.prompt)];
  const watchers = await tx.user.findMany({ where: { email: { in: notify, not: owner.email }, ...notDeactivated } });

  const { id: threadId } = await tx.thread.create({
    data: {
      ownerId: owner.id,
      agentId: agent.id,
      model,
      title: `${name}, ${localTime(at, schedule)}`,
      journal: { create: {} },
      mounts: { create: folders.map(({ folderId, writable }) => ({ folderId, writable })) },
      shares: { create: watchers.map(({ id }) => ({ personId: id, level: "watch" })) },
    },
  });
  const drafts: Draft[] = [];
  const runId = await queueRun(tx, (...posted) => drafts.push(...posted), threadId, owner);
  await appendToNew(tx, threadId, [
    ...drafts,
    { type: "note.added", runId, kind: "schedule", ...note, text: mask(note.text).text },
    { type: "message.added", runId, person: owner.id, text, masked: masked || undefined },
  ]);
  const after = { schedule: name, folders, watchers: watchers.map(({ email }) => email) };
  await audit(tx, owner, { action: "schedule.started", subject: subjectOf({ owner, id: threadId }), after });
  return { threadId, runId };
}

async function forgetIdleFirings(tx: Db, scheduleId: string): Promise<void> {
  const old = await tx.firing.findMany({
    where: { scheduleId, runId: null },
    orderBy: { id: "desc" },
    skip: limits.idleFiringsKept,
  });
  await tx.firing.deleteMany({ where: { id: { in: old.map(({ id }) => id) } } });
}
