import { postTo } from "../journal/post";
import { announceAccessChange } from "../platform/access-changes";
import type { Service } from "../platform/service";
import { advance } from "../runs/advance";
import { forceStop } from "../runs/forced-stop";
import { unfinished } from "../runs/lookup";

/** Makes a committed change to people count for what is already going on: open streams and unfinished runs. */
export async function enforceAccess(service: Service): Promise<void> {
  await announceAccessChange(service);
  await stopRunsOfDeactivated(service);
}

/** The sweeper calls this too, in case the process that deactivated someone died before it got here. */
export async function stopRunsOfDeactivated(service: Service): Promise<void> {
  const runs = await service.db.run.findMany({
    where: { ...unfinished, stopping: false, person: { deactivatedAt: { not: null } } },
    select: { id: true, threadId: true },
    orderBy: { admitted: "desc" },
  });
  // A thread may be deleted meanwhile, which must not spare the other runs.
  const complain = (err: unknown): void => service.log.warn({ err }, "A deactivated person's run was not stopped");
  // All are told before any is ended, because ending one admits the person's next.
  for (const { id, threadId } of runs) {
    await postTo(service, threadId, (tx, post) => forceStop(tx, post, id, "deactivated")).catch(complain);
  }
  for (const { threadId } of runs) await advance(service, threadId).catch(complain);
}
