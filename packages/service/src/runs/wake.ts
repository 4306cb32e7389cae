import { limits } from "../limits";
import type { Wake } from "../platform/queue";
import type { Service } from "../platform/service";

export type RankedWake = Wake & { rank: number };

export const wakeColumnsSql = `run.thread_id AS "threadId", run.id AS "runId", run.wake_count AS "wakeCount"`;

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

/** A run that has lost its worker goes before all others. */
async function wakeAgain(service: Service, condition: string, ...values: unknown[]): Promise<void> {
  const { rows } = await service.pool.query<RankedWake>(
    `UPDATE runs run SET wake_count = wake_count + 1, woken_at = now() WHERE id IN (${unattendedSql(condition)})
     RETURNING ${wakeColumnsSql}, CASE WHEN status = 'running' THEN 1 ELSE 2 END AS rank`,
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

/** A job is lost when the queue was away or emptied, or when a worker took it and died before it had the lease. */
export async function wakeRunsOfLostJobs(service: Service): Promise<void> {
  const { rows } = await service.pool.query<Wake>(
    `UPDATE runs run SET woken_at = now()
     WHERE id IN (${unattendedSql("run.woken_at < now() - make_interval(secs => $1)")}) RETURNING ${wakeColumnsSql}`,
    [limits.rewakeMs / 1000],
  );
  const held = await Promise.all(rows.map((wake) => service.queue.holds(wake)));
  const lost = rows.filter((_, index) => !held[index]).map(({ runId }) => runId);
  if (lost.length > 0) await wakeAgain(service, "run.id = ANY ($1::uuid[])", lost);
}
