import { ServiceError } from "../platform/errors";
import type { Firing, Prisma } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { isId } from "../threads/lookup";
import { readsEveryThread } from "../threads/standing";
import { type FiringReport, type ScheduleReport, StoredFolders } from "./schema";

export const withParties = { owner: true, agent: true } as const;
export type FullSchedule = Prisma.ScheduleGetPayload<{ include: typeof withParties }>;

export function visibleTo(person: Person): Prisma.ScheduleWhereInput {
  return readsEveryThread(person) ? {} : { ownerId: person.id };
}

/** Its runs act as its owner, so nobody else may shape or start them. An admin may `halt` it. */
export async function visibleSchedule(
  { service, person }: Caller,
  id: string,
  need: "read" | "halt" | "own",
): Promise<FullSchedule> {
  const schedule =
    isId(id) && (await service.db.schedule.findFirst({ where: { id, ...visibleTo(person) }, include: withParties }));
  if (!schedule) throw noSuchSchedule();
  if (need === "read" || schedule.ownerId === person.id || (need === "halt" && person.role === "admin"))
    return schedule;
  throw new ServiceError("forbidden", `Only the schedule's owner, ${schedule.owner.email}, can do this.`);
}

export function noSuchSchedule(): ServiceError {
  return new ServiceError("not_found", "There is no such schedule. It may have been deleted.");
}

export async function reportFirings(db: Db, firings: readonly Firing[]): Promise<FiringReport[]> {
  const runs = await db.run.findMany({ where: { id: { in: firings.flatMap(({ runId }) => runId ?? []) } } });
  return firings.map(({ id, at, isManual, isSkipped, problem, threadId, runId }) => {
    const run = runs.find((other) => other.id === runId);
    const status = run?.status ?? (isSkipped ? "skipped" : "refused");
    return {
      id,
      at: at.toISOString(),
      isManual,
      status,
      reason: run?.reason ?? null,
      message: run?.message ?? problem,
      threadId,
      runId,
    };
  });
}

export async function reportSchedule(db: Db, schedule: FullSchedule): Promise<ScheduleReport> {
  const { id, name, prompt, cron, timeZone, notify, nextAt } = schedule;
  const firings = await db.firing.findMany({ where: { scheduleId: id }, orderBy: { id: "desc" }, take: 1 });
  const [latest = null] = await reportFirings(db, firings);
  return {
    id,
    owner: schedule.owner.email,
    name,
    agent: schedule.agent.name,
    prompt,
    cron,
    timeZone,
    notify,
    latest,
    folders: StoredFolders.parse(schedule.folders),
    enabled: nextAt !== null,
    nextAt: nextAt?.toISOString() ?? null,
  };
}

/** Its name in the audit log. */
export function subjectOf({ owner, name }: { owner: { email: string }; name: string }): string {
  return `${owner.email}/${name}`;
}
