import { endRun, type Outcome } from "@roundtrip/harness";
import { dropLease, type Lease, takeLease } from "../journal/lease";
import { leasedJournal } from "../journal/leased-journal";
import { postTo } from "../journal/post";
import type { Run } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { stopOrphans, wakeParents } from "../subagents/tending";
import { admitRuns } from "./admission";
import { firstUnfinishedRun } from "./lookup";
import { wakeRun } from "./wake";

/**
 * Takes the thread's lease if it is free, and ends the runs that are being stopped. With `drive`, it goes on to drive
 * the next one, if that has been admitted. If someone else holds the lease, they will see what is due.
 */
export async function advance(
  service: Service,
  threadId: string,
  drive?: (lease: Lease, run: Run) => Promise<Outcome>,
): Promise<void> {
  for (;;) {
    const lease = await takeLease(service, threadId);
    if (!lease) return;
    const run = await firstUnfinishedRun(service.db, threadId);
    if (run?.stopping) {
      await endRun(leasedJournal(service, lease), { status: "stopped" });
      await tendSubagents(service, run.parentRunId ?? run.id);
      await admitRuns(service, run.personId);
      continue;
    }
    if (!run?.admitted || !drive) {
      await giveBack(service, lease);
      return passOn(service, threadId);
    }
    const outcome = await drive(lease, run);
    if (run.parentRunId || outcome !== "done") await tendSubagents(service, run.parentRunId ?? run.id);
    await passOn(service, threadId);
    return admitRuns(service, run.personId);
  }
}

/** Brings one run and its subagents into step, or all that are out of it. */
export async function tendSubagents(service: Service, parentRunId: string | null = null): Promise<void> {
  for (const threadId of await stopOrphans(service, parentRunId)) await advance(service, threadId);
  await wakeParents(service, parentRunId);
}

/** Whatever became due under a lease was left to its holder, or had its job turned away. */
async function passOn(service: Service, threadId: string): Promise<void> {
  const next = await firstUnfinishedRun(service.db, threadId);
  if (next?.stopping) await advance(service, threadId);
  else if (next?.admitted) await wakeRun(service, next.id);
  else if (next?.status === "queued") await admitRuns(service, next.personId);
}

async function giveBack(service: Service, lease: Lease): Promise<void> {
  await dropLease(service, lease);
  // Posting nothing still appends whatever reached the inbox in the meantime.
  const waiting = await service.db.inboxItem.count({ where: { threadId: lease.threadId } });
  if (waiting > 0) await postTo(service, lease.threadId, async () => {});
}
