import { audit } from "../audit/record";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Prisma } from "../platform/generated/client";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { eraseThreads } from "../threads/erase";
import { subjectOf } from "../threads/lookup";
import { currentRetention } from "./store";

const dayMs = 24 * 3_600_000;

/** A subagent's thread goes with its parent's, and a saved test belongs to its agent. */
export function idleFor(service: Service, days: number): Prisma.ThreadWhereInput {
  const since = new Date(service.now() - days * dayMs);
  return {
    activeAt: { lt: since },
    kind: { notIn: ["subagent", "test"] },
    runs: { none: { OR: [{ status: { in: ["queued", "running"] } }, { wokenAt: { gte: since } }] } },
  };
}

export function startExpiringThreads(service: Service): Repeating {
  const complain = (err: unknown): void => service.log.warn({ err }, "Old threads could not be erased");
  return repeatStaggered(limits.retentionEveryMs, (closing) => expireThreads(service, closing).catch(complain));
}

/** One at a time, so that a long backlog holds no lock for long, and a change of mind takes effect at once. */
export async function expireThreads(service: Service, closing: AbortSignal): Promise<void> {
  const { db } = service;
  while (!closing.aborted) {
    const { days } = await currentRetention(db);
    if (days === null) return;
    const where = idleFor(service, days);
    const thread = await db.thread.findFirst({ where, orderBy: { activeAt: "asc" }, include: { owner: true } });
    if (!thread) return;
    await eraseThreads(service, [thread.id], async (tx) => {
      // Someone may have written to it before its journal was locked.
      if ((await tx.thread.count({ where: { ...where, id: thread.id } })) === 0) {
        throw new ServiceError("conflict", "The thread is in use again.");
      }
      await audit(tx, "system", { action: "thread.expired", subject: subjectOf(thread), before: { days } });
    }).catch((error: unknown) => {
      // That, or another process was faster.
      if (!(error instanceof ServiceError)) throw error;
    });
  }
}
