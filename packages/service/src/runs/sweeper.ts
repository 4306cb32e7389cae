import { setTimeout as sleep } from "node:timers/promises";
import { expireApprovals } from "../approvals/expiry";
import { supersedeApprovals } from "../approvals/superseding";
import { startKeepingLedger } from "../ledger/keeper";
import { limits } from "../limits";
import { startNotifying } from "../notifications/notifier";
import { stopRunsOfDeactivated } from "../people/enforce";
import { type Repeating, repeat } from "../platform/repeat";
import type { Service } from "../platform/service";
import { untilAborted } from "../platform/waiting";
import { startExpiringThreads } from "../retention/expiry";
import { startIndexing } from "../review/indexer";
import { startSchedules } from "../schedules/clock";
import { startWatchingBudgets } from "../top-ups/watch";
import { admitEveryone } from "./admission";
import { advance, tendSubagents } from "./advance";
import { isFirstUnfinishedSql } from "./lookup";
import { sweepOutsiders } from "./outsiders";
import { tendWaitingJobs, wakeRunsOfDeadWorkers } from "./wake";

/** Finds in Postgres the work that nobody is doing. Every process runs one, and they may overlap freely. */
export function startSweeper(service: Service): Repeating {
  const complain = (err: unknown): void => service.log.warn({ err }, "A sweep failed");
  // For all that a new process knows, the database has only just come back.
  let wasAway = true;

  async function sweep(closing: AbortSignal): Promise<void> {
    const askedAt = performance.now();
    if (!(await isAnyRunUnfinished(service))) {
      wasAway = false;
      return;
    }
    await admitEveryone(service);
    // No lease can be renewed while the database is away or frozen. The living get time to show that they are.
    if (wasAway || performance.now() - askedAt > limits.sweepHoldOffMs) {
      await untilAborted(sleep(limits.sweepHoldOffMs, undefined, { ref: false }), closing);
    }
    wasAway = false;
    for (const chore of [
      stopRunsOfDeactivated,
      sweepOutsiders,
      endStoppedRuns,
      tendSubagents,
      wakeRunsOfDeadWorkers,
      tendWaitingJobs,
      expireApprovals,
      supersedeApprovals,
    ]) {
      if (!closing.aborted) await chore(service).catch(complain);
    }
  }

  const sweeping = repeat(limits.sweepMs, (closing) =>
    sweep(closing).catch((error: unknown) => {
      wasAway = true;
      complain(error);
    }),
  );
  const loops = [
    sweeping,
    ...startKeepingLedger(service),
    ...startNotifying(service),
    startWatchingBudgets(service),
    startIndexing(service),
    startSchedules(service),
    startExpiringThreads(service),
  ];
  return { close: async () => void (await Promise.all(loops.map((loop) => loop.close()))) };
}

/** Every chore of a sweep is about such a run, so an idle installation gets by with this one question. */
async function isAnyRunUnfinished({ pool }: Service): Promise<boolean> {
  const { rowCount } = await pool.query(
    "SELECT FROM runs WHERE status IN ('queued', 'running', 'waiting', 'paused') ORDER BY status LIMIT 1",
  );
  return rowCount === 1;
}

/** A stop that was left to a worker which turned out to be dead. Ending a run takes no worker. */
async function endStoppedRuns(service: Service): Promise<void> {
  const { rows } = await service.pool.query<{ threadId: string }>(
    `SELECT thread_id AS "threadId" FROM runs run JOIN journals journal USING (thread_id)
     WHERE run.status IN ('queued', 'running', 'waiting', 'paused') AND run.stopping AND ${isFirstUnfinishedSql}
       AND (journal.lease_until IS NULL OR journal.lease_until < now())
     LIMIT ${limits.sweptRowsMax}`,
  );
  for (const { threadId } of rows) {
    await advance(service, threadId).catch((err: unknown) => service.log.warn({ err, threadId }, "A stop failed"));
  }
}
