import { z } from "zod";
import { ServiceError } from "../platform/errors";
import type { Prisma, Run } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import type { Db } from "../platform/service";
import { isId, visibleTo } from "../threads/lookup";

export const RunRef = z.object({ runId: z.string() });

export const unfinished = { status: { in: ["queued", "running", "waiting", "paused"] } } satisfies Prisma.RunWhereInput;

export async function visibleRun({ service, person }: Caller, id: string): Promise<Run> {
  const run = isId(id) && (await service.db.run.findFirst({ where: { id, thread: visibleTo(person) } }));
  if (!run) throw new ServiceError("not_found", "There is no such run. Its thread may have been deleted.");
  return run;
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
