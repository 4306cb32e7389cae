import { ServiceError } from "../platform/errors";
import type { Db } from "../platform/service";

export async function lockSchedule(tx: Db, id: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM schedules WHERE id = ${id}::uuid FOR NO KEY UPDATE`;
}

/** Why no run of the schedule can start now, if none can. Call it with the schedule locked. */
export async function overlapOf(tx: Db, scheduleId: string): Promise<string | null> {
  const [busy] = await tx.$queryRaw<{ status: string }[]>`
    SELECT status::text FROM firings JOIN runs ON runs.id = run_id
    WHERE schedule_id = ${scheduleId}::uuid AND NOT is_over AND status IN ('queued', 'running', 'waiting', 'paused') LIMIT 1`;
  if (!busy) return null;
  const state = busy.status === "paused" || busy.status === "waiting" ? busy.status : "going";
  return `Another run of this schedule is still ${state}, and a schedule never overlaps itself.`;
}

/** The retry of a scheduled run takes its place: it must not overlap, people hear of it, and its answer is remembered. */
export async function followRetry(tx: Db, failed: { id: string; threadId: string }, runId: string): Promise<void> {
  const firing = await tx.firing.findUnique({ where: { threadId: failed.threadId } });
  if (firing?.runId !== failed.id) return;
  await lockSchedule(tx, firing.scheduleId);
  const problem = await overlapOf(tx, firing.scheduleId);
  if (problem) throw new ServiceError("conflict", problem);
  await tx.firing.updateMany({ where: { id: firing.id }, data: { runId, announced: null, isOver: false } });
}
