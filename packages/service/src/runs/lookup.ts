import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { Prisma, Run } from "../platform/generated/client";
import type { Caller, Person } from "../platform/operation";
import type { Db } from "../platform/service";
import { enter, findThread, isId, requireLevel, type VisibleThread } from "../threads/lookup";
import type { Level } from "../threads/standing";

export const RunRef = z.object({ runId: z.string() });

export const unfinished = { status: { in: ["queued", "running", "waiting", "paused"] } } satisfies Prisma.RunWhereInput;

export type VisibleRun = Run & { thread: VisibleThread };

/** `need` is what the caller must be allowed in the run's thread. */
export async function visibleRun(caller: Caller, id: string, need: Level): Promise<VisibleRun> {
  const { db } = caller.service;
  const run = isId(id) ? await db.run.findUnique({ where: { id } }) : null;
  const thread = run && (await findThread(db, caller.person, run.threadId));
  if (!thread) throw new ServiceError("not_found", "There is no such run. Its thread may have been deleted.");
  return { ...run, thread: await enter(caller, requireLevel(thread, need)) };
}

type Owned = { personId: string; thread: { ownerId: string } };

export function answersFor({ id }: Person, { personId, thread }: Owned): boolean {
  return id === personId || id === thread.ownerId;
}

export function mayStop(person: Person, run: Owned): boolean {
  return answersFor(person, run) || person.role === "admin";
}

/** The only one of a thread's runs that can move. */
export function firstUnfinishedRun(db: Db, threadId: string): Promise<Run | null> {
  return db.run.findFirst({ where: { threadId, ...unfinished }, orderBy: { ordinal: "asc" } });
}

/** The same in SQL, as a condition on the row called `run`. */
export const isFirstUnfinishedSql = `
  NOT EXISTS (
    SELECT FROM runs earlier WHERE earlier.thread_id = run.thread_id AND earlier.ordinal < run.ordinal
      AND earlier.status IN ('queued', 'running', 'waiting', 'paused'))`;
