import { z } from "zod";
import { agentDefinition, usableAgent } from "../agents/lookup";
import { firstPick } from "../agents/models";
import { auditRead } from "../audit/reads";
import { audit } from "../audit/record";
import { visibleFolder } from "../folders/lookup";
import { limits } from "../limits";
import { notDeactivated } from "../people/lookup";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import { type Caller, operation } from "../platform/operation";
import { PageInput, pageOf, readCursor, toPage } from "../platform/paging";
import { agentMask, heldCredentials } from "../providers/mask";
import { availableModels } from "../providers/models";
import { fire } from "./fire";
import {
  type FullSchedule,
  noSuchSchedule,
  reportFirings,
  reportSchedule,
  subjectOf,
  visibleSchedule,
  visibleTo,
  withParties,
} from "./lookup";
import { FiringReport, ScheduleEntry, ScheduleRef, ScheduleReport } from "./schema";
import { nextTime, Timetable, timesAfter } from "./timetable";

export const listSchedules = operation({
  access: "member",
  input: PageInput,
  output: pageOf(ScheduleReport),
  async run(caller, { cursor, limit }) {
    const { db } = caller.service;
    const where = { id: { gt: readCursor(cursor, z.guid()) ?? undefined }, ...visibleTo(caller.person) };
    const rows = await db.schedule.findMany({ where, include: withParties, orderBy: { id: "asc" }, take: limit + 1 });
    const { items, nextCursor } = toPage(rows, limit, ({ id }) => id);
    await auditLook(caller, items);
    return { items: await Promise.all(items.map((schedule) => reportSchedule(db, schedule))), nextCursor };
  },
});

export const getSchedule = operation({
  access: "member",
  input: ScheduleRef,
  output: ScheduleReport,
  async run(caller, { scheduleId }) {
    const schedule = await visibleSchedule(caller, scheduleId, "read");
    await auditLook(caller, [schedule]);
    return reportSchedule(caller.service.db, schedule);
  },
});

export const createSchedule = operation({
  access: "member",
  input: ScheduleEntry,
  output: ScheduleReport,
  async run(caller, entry) {
    const { service, person } = caller;
    const data = { ...(await dataOf(caller, entry)), ownerId: person.id };
    return service.db.$transaction(async (tx) => {
      await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${`schedules/${person.id}`}, 0))`;
      if ((await tx.schedule.count({ where: { ownerId: person.id } })) >= limits.schedulesPerPersonMax) {
        throw new ServiceError(
          "too_large",
          `You can have ${limits.schedulesPerPersonMax} schedules. Delete one first.`,
        );
      }
      const made = await tx.schedule.create({ data, include: withParties });
      await audit(tx, person, { action: "schedule.created", subject: subjectOf(made), after: audited(made) });
      return reportSchedule(tx, made);
    });
  },
});

/** Replaces it whole. */
export const updateSchedule = operation({
  access: "member",
  input: ScheduleEntry.extend(ScheduleRef.shape),
  output: ScheduleReport,
  async run(caller, { scheduleId, ...entry }) {
    const before = await visibleSchedule(caller, scheduleId, "own");
    return change(caller, before, await dataOf(caller, entry));
  },
});

export const switchSchedule = operation({
  access: "member",
  input: ScheduleRef.extend({ enabled: z.boolean("enabled must be true or false.") }),
  output: ScheduleReport,
  async run(caller, { scheduleId, enabled }) {
    const before = await visibleSchedule(caller, scheduleId, enabled ? "own" : "halt");
    return change(caller, before, { nextAt: enabled ? nextTime(before, caller.service.now()) : null });
  },
});

/** Its threads stay, and a run that is going goes on. */
export const deleteSchedule = operation({
  access: "member",
  input: ScheduleRef,
  output: z.object({ id: z.string() }),
  async run(caller, { scheduleId }) {
    const schedule = await visibleSchedule(caller, scheduleId, "halt");
    await caller.service.db.$transaction(async (tx) => {
      if ((await tx.schedule.deleteMany({ where: { id: schedule.id } })).count === 0) throw noSuchSchedule();
      await audit(tx, caller.person, {
        action: "schedule.deleted",
        subject: subjectOf(schedule),
        before: audited(schedule),
      });
    });
    return { id: schedule.id };
  },
});

/** Also while it is switched off. Its timetable is not moved. */
export const runSchedule = operation({
  access: "member",
  input: ScheduleRef,
  output: z.object({ threadId: z.string(), runId: z.string() }),
  async run(caller, { scheduleId }) {
    const { id } = await visibleSchedule(caller, scheduleId, "own");
    await caller.service.queue.requireReachable();
    const { threadId, runId } = (await fire(caller.service, id, "manual")) ?? {};
    if (!threadId || !runId) throw noSuchSchedule();
    return { threadId, runId };
  },
});

export const listFirings = operation({
  access: "member",
  input: ScheduleRef.extend(PageInput.shape),
  output: pageOf(FiringReport),
  async run(caller, { scheduleId, cursor, limit }) {
    const { db } = caller.service;
    const schedule = await visibleSchedule(caller, scheduleId, "read");
    const where = { scheduleId: schedule.id, id: { lt: readCursor(cursor, z.guid()) ?? undefined } };
    const { items, nextCursor } = toPage(
      await db.firing.findMany({ where, orderBy: { id: "desc" }, take: limit + 1 }),
      limit,
      ({ id }) => id,
    );
    return { items: await reportFirings(db, items), nextCursor };
  },
});

export const previewTimetable = operation({
  access: "member",
  input: Timetable,
  output: z.object({ times: z.array(z.iso.datetime()) }),
  run: async ({ service }, timetable) => ({
    times: timesAfter(timetable, service.now(), limits.upcomingTimesShown).map((time) => time.toISOString()),
  }),
});

type Data = Omit<Prisma.ScheduleUncheckedCreateInput, "ownerId">;

async function dataOf(caller: Caller, { agent: agentName, enabled, ...entry }: ScheduleEntry): Promise<Data> {
  const { service, person } = caller;
  const { db } = service;
  const agent = await usableAgent(db, person, agentName);
  const definition = await agentDefinition(db, agent.id, agent.version);
  firstPick(person, definition, await availableModels(db));
  const mask = agentMask(await heldCredentials(service), definition);
  const folders = await Promise.all(
    entry.folders.map(async (mount) => ({ ...mount, address: (await visibleFolder(caller, mount.folderId)).address })),
  );
  const known = await db.user.findMany({ where: { email: { in: entry.notify }, ...notDeactivated } });
  const unknown = entry.notify.find((email) => !known.some((user) => user.email === email));
  if (unknown)
    throw new ServiceError(
      "invalid_input",
      `No active person has the email ${unknown}. Only people with an account can be notified.`,
    );
  return {
    ...entry,
    agentId: agent.id,
    name: mask(entry.name).text,
    prompt: mask(entry.prompt).text,
    folders,
    notify: [...new Set(entry.notify)],
    nextAt: enabled ? nextTime(entry, service.now()) : null,
  };
}

function change({ service, person }: Caller, before: FullSchedule, data: Partial<Data>): Promise<ScheduleReport> {
  const { id, cron, timeZone } = before;
  // A time that has just come is not lost to an edit that leaves the timetable alone.
  const keepsTime =
    before.nextAt && data.nextAt && (data.cron ?? cron) === cron && (data.timeZone ?? timeZone) === timeZone;
  return service.db.$transaction(async (tx) => {
    const { count } = await tx.schedule.updateMany({
      where: { id },
      data: { ...data, agentId: data.agentId ?? before.agentId, nextAt: keepsTime ? undefined : data.nextAt },
    });
    if (count === 0) throw noSuchSchedule();
    const after = await tx.schedule.findUniqueOrThrow({ where: { id }, include: withParties });
    if (wouldDisclose(before, after))
      await tx.firing.updateMany({ where: { scheduleId: id }, data: { isRemembered: false } });
    await audit(tx, person, {
      action: "schedule.updated",
      subject: subjectOf(after),
      before: audited(before),
      after: audited(after),
    });
    return reportSchedule(tx, after);
  });
}

/** Whether an earlier answer, given to the next run, would reach a model or a person that it was not written for. */
function wouldDisclose(before: FullSchedule, after: FullSchedule): boolean {
  const isNew = (email: string): boolean => email !== after.owner.email && !before.notify.includes(email);
  return before.agentId !== after.agentId || after.notify.some(isNew);
}

/** Without the prompt, which is a message, and must be able to go when its schedule does. */
function audited({ name, agent, cron, timeZone, folders, notify, nextAt }: FullSchedule): object {
  return { name, agent: agent.name, cron, timeZone, folders, notify, enabled: nextAt !== null };
}

async function auditLook(caller: Caller, schedules: readonly FullSchedule[]): Promise<void> {
  if (schedules.every(({ ownerId }) => ownerId === caller.person.id)) return;
  await auditRead(caller, { action: "schedule.read", subject: "other people's schedules" });
}
