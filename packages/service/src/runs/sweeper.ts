import { expireApprovals } from "../approvals/expiry";
import { limits } from "../limits";
import { type Repeating, repeat } from "../platform/repeat";
import type { Service } from "../platform/service";
import { admitEveryone } from "./admission";
import { advance } from "./advance";
import { isFirstUnfinishedSql } from "./lookup";
import { wakeRunsOfDeadWorkers, wakeRunsOfLostJobs } from "./wake";

/** Finds in Postgres the work that nobody is doing. Every process runs one, and they may overlap freely. */
export function startSweeper(service: Service): Repeating {
  const { pool, log, settings } = service;
  const chores = [endStoppedRuns, wakeRunsOfDeadWorkers, wakeRunsOfLostJobs, admitEveryone, expireApprovals];
  let holdOffUntil = 0;

  return repeat(limits.sweepMs, async () => {
    try {
      await pool.query("SELECT 1");
    } catch {
      // No worker can renew its leases now. Once the database is back, the living get time to show that they are.
      holdOffUntil = performance.now() + limits.sweepMs + (settings.leaseSeconds * 1000) / 2;
    }
    if (performance.now() < holdOffUntil) return;
    for (const chore of chores) await chore(service).catch((err: unknown) => log.warn({ err }, "A sweep failed"));
  });
}

/** A stop that was left to a worker which turned out to be dead. Ending a run takes no worker. */
async function endStoppedRuns(service: Service): Promise<void> {
  const { rows } = await service.pool.query<{ threadId: string }>(
    `SELECT thread_id AS "threadId" FROM runs run JOIN journals journal USING (thread_id)
     WHERE run.status IN ('queued', 'running', 'waiting', 'paused') AND run.stopping AND ${isFirstUnfinishedSql}
       AND (journal.lease_until IS NULL OR journal.lease_until < now())
     LIMIT ${limits.sweptRowsMax}`,
  );
  for (const { threadId } of rows) await advance(service, threadId);
}
