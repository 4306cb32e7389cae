import { limits } from "../limits";
import { queueNotice } from "../notifications/outbox";
import { scheduleTopic } from "../notifications/schedule-topic";
import type { Db, Service } from "../platform/service";

interface Untold {
  id: string;
  scheduleId: string;
  threadId: string | null;
  runId: string | null;
  problem: string | null;
  announced: string | null;
  status: "done" | "failed" | "stopped" | "paused" | "refused";
}

/** Tells people of each scheduled run that has ended or paused, or could not start. */
export async function announceFirings({ db }: Service): Promise<void> {
  const untold = await db.$queryRaw<Untold[]>`
    SELECT * FROM (
      SELECT firing.id, schedule_id AS "scheduleId", firing.thread_id AS "threadId", run_id AS "runId", problem, announced,
             coalesce(run.status::text, 'refused') AS status
      FROM firings firing LEFT JOIN runs run ON run.id = run_id WHERE NOT is_over
    ) firing WHERE status NOT IN ('queued', 'running', 'waiting') AND status IS DISTINCT FROM announced
    ORDER BY id LIMIT ${limits.sweptRowsMax}`;
  for (const firing of untold) await db.$transaction((tx) => announce(tx, firing));
}

async function announce(tx: Db, { id, scheduleId, announced, status, ...firing }: Untold): Promise<void> {
  // Of all the processes that found this firing, only the one that marks it queues anything.
  const { count } = await tx.firing.updateMany({
    where: { id, announced, runId: firing.runId },
    data: { announced: status, isOver: status !== "paused" },
  });
  // Whoever stopped a run knows that they did.
  if (count === 0 || status === "stopped") return;
  if (firing.problem) {
    const before = await tx.firing.findFirst({ where: { scheduleId, id: { lt: id } }, orderBy: { id: "desc" } });
    if (before?.problem === firing.problem) return;
  }
  const { name, notify, owner, agent } = await tx.schedule.findUniqueOrThrow({
    where: { id: scheduleId },
    include: { owner: true, agent: true },
  });
  const schedule = { id: scheduleId, name, owner: owner.email, agent: agent.name, notify, ...firing };
  const event = `schedule.${status === "refused" ? "failed" : status}` as const;
  await queueNotice(tx, event, { schedule }, scheduleTopic(event, schedule));
}
