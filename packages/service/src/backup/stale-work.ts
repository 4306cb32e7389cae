import { postTo } from "../journal/post";
import type { Service } from "../platform/service";
import { forceStop } from "../runs/forced-stop";
import { unfinished } from "../runs/lookup";
import { nextTime } from "../schedules/timetable";

export interface StaleWork {
  runs: number;
  schedules: number;
  notices: number;
}

/**
 * What was under way or due in a backup may have been done since it was made, and doing it again could repeat an outside
 * action. So after a restore it is called off, before any worker starts. Null if there is no restore to finish.
 */
export async function callOffStaleWork(service: Service): Promise<StaleWork | null> {
  const { db } = service;
  const restoredAt = (await db.installation.findFirst())?.restoredAt;
  if (!restoredAt) return null;
  const earlier = { lte: restoredAt };

  const runs = await db.run.findMany({ where: { ...unfinished, stopping: false, createdAt: earlier } });
  for (const { id, threadId } of runs)
    await postTo(service, threadId, (tx, post) => forceStop(tx, post, id, "restored"));
  const schedules = await db.schedule.findMany({ where: { nextAt: earlier } });
  for (const schedule of schedules) {
    const data = { nextAt: nextTime(schedule, restoredAt.getTime()) };
    await db.schedule.updateMany({ where: { id: schedule.id, nextAt: earlier }, data });
  }
  const notices = await db.delivery.updateMany({
    where: { status: "pending", createdAt: earlier },
    data: { status: "skipped", problem: "Roundtrip was restored from a backup, and may have sent it since." },
  });
  await db.installation.updateMany({ data: { restoredAt: null } });
  return { runs: runs.length, schedules: schedules.length, notices: notices.count };
}
