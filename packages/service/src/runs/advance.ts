import { endRun } from "@roundtrip/harness";
import { dropLease, type Lease, takeLease } from "../journal/lease";
import { leasedJournal } from "../journal/leased-journal";
import { postTo } from "../journal/post";
import type { Run } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { dueRun } from "./lookup";
import { wakeThread } from "./wake";

/**
 * Takes the thread's lease if it is free, and ends the runs that are being stopped. With `drive`, it goes on to drive
 * the next one. If someone else holds the lease, they will see what is due.
 */
export async function advance(
  service: Service,
  threadId: string,
  drive?: (lease: Lease, run: Run) => Promise<unknown>,
): Promise<void> {
  for (;;) {
    const lease = await takeLease(service, threadId);
    if (!lease) return;
    const run = await dueRun(service.db, threadId);
    if (run?.stopping) {
      await endRun(leasedJournal(service, lease), { status: "stopped" });
      continue;
    }
    await (run && drive ? drive(lease, run) : giveBack(service, lease));
    // Whatever became due under this lease was not woken, since it seemed to have a worker.
    return wakeThread(service, threadId);
  }
}

async function giveBack(service: Service, lease: Lease): Promise<void> {
  await dropLease(service, lease);
  // Posting nothing still appends whatever reached the inbox in the meantime.
  const waiting = await service.db.inboxItem.count({ where: { threadId: lease.threadId } });
  if (waiting > 0) await postTo(service, lease.threadId, async () => {});
}
