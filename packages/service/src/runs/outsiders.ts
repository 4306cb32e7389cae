import { type Post, postTo } from "../journal/post";
import { limits } from "../limits";
import type { Db, Service } from "../platform/service";
import { requestStop } from "./transitions";

/** Unfinished runs whose person neither owns the thread nor has a share to join it. */
const outsidersSql = `
  SELECT run.id, thread.id AS "threadId", thread.owner_id AS "ownerId"
  FROM runs run JOIN threads thread ON thread.id = run.thread_id JOIN users person ON person.id = run.person_id
  WHERE run.status IN ('queued', 'running', 'waiting', 'paused') AND NOT run.stopping AND person.id <> thread.owner_id
    AND NOT EXISTS (
      SELECT FROM shares share WHERE share.thread_id = thread.id AND share.level = 'join'
        AND (share.person_id = person.id OR share.group_name = ANY (person.groups)))`;

interface Outsider {
  id: string;
  threadId: string;
  ownerId: string;
}

/** With the journal locked. The stop is recorded as the owner's. Returns how many runs there were. */
export async function stopRunsOfOutsiders(tx: Db, post: Post, threadId: string): Promise<number> {
  const runs = await tx.$queryRawUnsafe<Outsider[]>(`${outsidersSql} AND thread.id = $1::uuid`, threadId);
  for (const { id, ownerId } of runs) await requestStop(tx, post, id, { id: ownerId });
  return runs.length;
}

/** Leaving a group takes its shares away too, whether an admin, a config file or single sign-on brought that about. */
export async function sweepOutsiders(service: Service): Promise<void> {
  const { rows } = await service.pool.query<Outsider>(`${outsidersSql} LIMIT ${limits.sweptRowsMax}`);
  for (const threadId of new Set(rows.map((row) => row.threadId))) {
    await postTo(service, threadId, (tx, post) => stopRunsOfOutsiders(tx, post, threadId));
  }
}
