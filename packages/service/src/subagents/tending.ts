// A parent and its subagents have journals of their own, so no commit covers both. These two look at how they stand,
// after each has let go and again in every sweep, and so need to be told of nothing.
import { postTo } from "../journal/post";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import type { Service } from "../platform/service";
import { admitRuns } from "../runs/admission";
import { requestStop, wake } from "../runs/transitions";

const unfinishedSql = "('queued', 'running', 'waiting', 'paused')";

interface Found {
  id: string;
  threadId: string;
  personId: string;
}

/** Stops the subagents that nobody waits for any more. Returns their threads. */
export async function stopOrphans(service: Service, parentRunId: string | null): Promise<string[]> {
  const { rows } = await service.pool.query<Found>(
    `SELECT child.id, child.thread_id AS "threadId" FROM runs child JOIN runs parent ON parent.id = child.parent_run_id
       JOIN calls call ON (call.run_id, call.id) = (parent.id, child.parent_call_id)
     WHERE child.status IN ${unfinishedSql} AND NOT child.stopping AND ($1::uuid IS NULL OR parent.id = $1)
       AND (parent.stopping OR call.status NOT IN ('pending', 'asking', 'running'))
     LIMIT ${limits.sweptRowsMax}`,
    [parentRunId],
  );
  for (const { id, threadId } of rows) {
    await postTo(service, threadId, (tx, post) => requestStop(tx, post, id, {})).catch(unlessDeleted);
  }
  return rows.map(({ threadId }) => threadId);
}

/** Wakes a waiting parent once all its subagents have ended or one has paused, and a paused one once none is paused. */
export async function wakeParents(service: Service, parentRunId: string | null): Promise<void> {
  const anyChild = (statuses: string): string =>
    `EXISTS (SELECT FROM runs child WHERE child.parent_run_id = parent.id AND child.status IN ${statuses})`;
  const { rows } = await service.pool.query<Found>(
    `SELECT id, thread_id AS "threadId", person_id AS "personId" FROM runs parent
     WHERE status IN ('waiting', 'paused') AND NOT stopping AND ($1::uuid IS NULL OR id = $1) AND CASE reason
       WHEN 'subagents' THEN ${anyChild("('paused')")} OR NOT ${anyChild(unfinishedSql)}
       WHEN 'subagent' THEN NOT ${anyChild("('paused')")}
       ELSE false END
     LIMIT ${limits.sweptRowsMax}`,
    [parentRunId],
  );
  for (const { id, threadId, personId } of rows) {
    await postTo(service, threadId, (tx, post) => wake(tx, post, id, ["subagents", "subagent"])).catch(unlessDeleted);
    await admitRuns(service, personId);
  }
}

function unlessDeleted(error: unknown): void {
  if (!(error instanceof ServiceError && error.code === "not_found")) throw error;
}
