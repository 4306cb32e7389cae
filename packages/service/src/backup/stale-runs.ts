import { postTo } from "../journal/post";
import type { Service } from "../platform/service";
import { forceStop } from "../runs/forced-stop";
import { unfinished } from "../runs/lookup";

/**
 * What was unfinished in a backup may have gone on since it was made. Going on from there again could repeat an outside
 * action, so it is stopped. Returns how many runs that was.
 */
export async function stopStaleRuns(service: Service): Promise<number> {
  const runs = await service.db.run.findMany({
    where: { ...unfinished, stopping: false },
    select: { id: true, threadId: true },
  });
  for (const { id, threadId } of runs)
    await postTo(service, threadId, (tx, post) => forceStop(tx, post, id, "restored"));
  return runs.length;
}
