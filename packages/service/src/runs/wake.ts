import { limits } from "../limits";
import type { Wake } from "../platform/queue";
import type { Service } from "../platform/service";

/** Runs that have work to do, are first in their thread, and that no live worker holds. */
function claimSql(condition: string, lock: string): string {
  return `
    UPDATE runs SET wake_count = wake_count + 1, woken_at = now()
    WHERE id IN (
      SELECT run.id FROM runs run JOIN journals journal USING (thread_id)
      WHERE (run.status IN ('queued', 'running') OR (run.status IN ('waiting', 'paused') AND run.stopping))
        AND (journal.lease_until IS NULL OR journal.lease_until < now())
        AND NOT EXISTS (
          SELECT FROM runs earlier WHERE earlier.thread_id = run.thread_id AND earlier.ordinal < run.ordinal
            AND earlier.status IN ('queued', 'running', 'waiting', 'paused'))
        AND ${condition}
      ${lock})
    RETURNING thread_id AS "threadId", id AS "runId", wake_count AS "wakeCount"`;
}

const threadSql = claimSql("run.thread_id = $1", "");
const overdueSql = claimSql(
  "(run.woken_at < journal.lease_until OR run.woken_at < now() - make_interval(secs => $1))",
  "FOR NO KEY UPDATE OF run SKIP LOCKED",
);

/** Never fails: the run is already accepted, and the sweeper wakes it if this could not. */
export async function wakeThread(service: Service, threadId: string): Promise<void> {
  await wake(service, threadSql, threadId).catch((err: unknown) =>
    service.log.warn({ err, threadId }, "A wake-up was lost"),
  );
}

/** Wakes the runs whose worker has died, and those whose job never came. */
export async function wakeOverdueRuns(service: Service): Promise<void> {
  await wake(service, overdueSql, limits.rewakeMs / 1000);
}

async function wake({ pool, queue }: Service, sql: string, value: unknown): Promise<void> {
  const { rows } = await pool.query<Wake>(sql, [value]);
  await Promise.all(rows.map((row) => queue.add(row, 1)));
}
