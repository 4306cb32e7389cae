import { type Post, postTo } from "../journal/post";
import { limits } from "../limits";
import type { Db, Service } from "../platform/service";
import { forceStop } from "./forced-stop";

/** Unfinished runs whose person does not own the thread, and has lost their share to join it or the use of its agent. */
const outsidersSql = `
  SELECT run.id, thread.id AS "threadId"
  FROM runs run JOIN threads thread ON thread.id = run.thread_id JOIN users person ON person.id = run.person_id
    JOIN agents agent ON agent.id = thread.agent_id
  WHERE run.status IN ('queued', 'running', 'waiting', 'paused') AND NOT run.stopping AND person.id <> thread.owner_id
    AND NOT EXISTS (
      SELECT FROM shares share WHERE share.thread_id = coalesce(thread.parent_id, thread.id) AND share.level = 'join'
        AND (agent.groups = '{}' OR agent.groups && person.groups)
        AND (share.person_id = person.id OR share.group_name = ANY (person.groups)))`;

interface Outsider {
  id: string;
  threadId: string;
}

/** With the journal locked. Returns how many runs there were. */
export async function stopRunsOfOutsiders(tx: Db, post: Post, threadId: string): Promise<number> {
  const runs = await tx.$queryRawUnsafe<Outsider[]>(`${outsidersSql} AND thread.id = $1::uuid`, threadId);
  for (const { id } of runs) await forceStop(tx, post, id, "shut-out");
  return runs.length;
}

/** Leaving a group takes its shares away too, whether an admin, a config file or single sign-on brought that about. */
export async function sweepOutsiders(service: Service): Promise<void> {
  const { rows } = await service.pool.query<Outsider>(`${outsidersSql} LIMIT ${limits.sweptRowsMax}`);
  for (const threadId of new Set(rows.map((row) => row.threadId))) {
    await postTo(service, threadId, (tx, post) => stopRunsOfOutsiders(tx, post, threadId));
  }
}
