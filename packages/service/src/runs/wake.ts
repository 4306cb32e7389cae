import { limits } from "../limits";
import type { Wake } from "../platform/queue";
import type { Service } from "../platform/service";

export type RankedWake = Wake & { rank: number };

export const wakeColumnsSql = `run.thread_id AS "threadId", run.id AS "runId", run.wake_count AS "wakeCount"`;

/** A run that has lost its worker goes before all others. Any other stands one back for each of its person's ahead. */
const rankSql = `
  CASE WHEN run.status = 'running' THEN 1 ELSE 2 + (
    SELECT count(*)::int FROM runs other
    WHERE other.status IN ('queued', 'running') AND other.person_id = run.person_id AND other.admitted
      AND (other.status = 'running' OR (other.created_at, other.id) < (run.created_at, run.id))) END AS rank`;

/** Admitted runs that meet `condition` and that no live worker holds. */
function unattendedSql(condition: string): string {
  return `
    SELECT run.id FROM runs run JOIN journals journal USING (thread_id)
    WHERE run.status IN ('queued', 'running') AND run.admitted
      AND (journal.lease_until IS NULL OR journal.lease_until < now()) AND ${condition}
    FOR NO KEY UPDATE OF run SKIP LOCKED`;
}

export async function enqueue({ queue }: Service, wakes: RankedWake[]): Promise<void> {
  await Promise.all(wakes.map(({ rank, ...wake }) => queue.add(wake, rank)));
}

async function wakeAgain(service: Service, condition: string, ...values: unknown[]): Promise<void> {
  const { rows } = await service.pool.query<RankedWake>(
    `UPDATE runs run SET wake_count = wake_count + 1, woken_at = now() WHERE id IN (${unattendedSql(condition)})
     RETURNING ${wakeColumnsSql}, ${rankSql}`,
    values,
  );
  await enqueue(service, rows);
}

/** For an admitted run that its holder has let go of. Never fails: the sweeper wakes it if this could not. */
export async function wakeRun(service: Service, runId: string): Promise<void> {
  await wakeAgain(service, "run.id = $1", runId).catch((err: unknown) =>
    service.log.warn({ err, runId }, "A wake-up was lost"),
  );
}

export function wakeRunsOfDeadWorkers(service: Service): Promise<void> {
  return wakeAgain(service, "run.woken_at < journal.lease_until");
}

/**
 * Moves jobs up as their person's other runs end, so that none starves behind newcomers, and replaces those that are
 * lost: the queue was away or emptied, or a worker took the job and died before it had the lease.
 */
export async function tendWaitingJobs(service: Service): Promise<void> {
  const { rows } = await service.pool.query<RankedWake>(
    `UPDATE runs run SET woken_at = now()
     WHERE id IN (${unattendedSql("run.woken_at < now() - make_interval(secs => $1)")})
     RETURNING ${wakeColumnsSql}, ${rankSql}`,
    [limits.rewakeMs / 1000],
  );
  const found = await Promise.all(rows.map(({ rank, ...wake }) => service.queue.moveUp(wake, rank)));
  const lost = rows.filter((_, index) => found[index] === "gone").map(({ runId }) => runId);
  if (lost.length > 0) await wakeAgain(service, "run.id = ANY ($1::uuid[])", lost);
}
