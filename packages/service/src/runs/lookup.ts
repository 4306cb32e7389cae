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

/** The thread's first unfinished run, if there is work to do on it now. */
export async function dueRun(db: Db, threadId: string): Promise<Run | null> {
  const run = await db.run.findFirst({ where: { threadId, ...unfinished }, orderBy: { ordinal: "asc" } });
  return run && (run.stopping || run.status === "queued" || run.status === "running") ? run : null;
}
