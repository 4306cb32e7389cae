import type { NoticeEvent, ScheduleFacts, Topic } from "./notice";

export function scheduleTopic(event: NoticeEvent, facts: ScheduleFacts): Topic {
  const { id, name, owner, agent, notify, threadId, problem } = facts;
  // Only the owner can set things right, so they hear of trouble whether they asked to or not.
  const people =
    event === "schedule.done" ? notify : [owner, ...(event === "schedule.failed" && threadId ? notify : [])];
  return {
    name,
    plural: "scheduled runs",
    path: threadId ? `/threads/${threadId}` : `/schedules?schedule=${id}`,
    facts,
    lines: [`Schedule: ${name}`, `Agent: ${agent}`, `Runs as: ${owner}`, problem && `Problem: ${problem}`],
    audience: { deactivatedAt: null, email: { in: people } },
    droppedOut: "The recipient was deactivated.",
    async whyStale(db) {
      return threadId && (await db.thread.count({ where: { id: threadId } })) === 0 ? "The thread was deleted." : null;
    },
  };
}
