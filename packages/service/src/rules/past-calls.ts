import type { Facts } from "@roundtrip/harness";
import { limits } from "../limits";
import type { Service } from "../platform/service";

export interface PastCall {
  facts: Facts;
  judgedAt: Date;
  personId: string;
  agentId: string;
  threadId: string;
}

type Row = Omit<PastCall, "facts"> & { facts: string; runId: string; id: string };

/** Skips through the index from one tool to the next, which costs the same however many calls each has. */
export async function calledTools({ pool }: Service): Promise<string[]> {
  const { rows } = await pool.query<{ tool: string }>(`
    WITH RECURSIVE called AS (
      SELECT min(tool) AS tool FROM calls
      UNION ALL
      SELECT (SELECT min(tool) FROM calls WHERE tool > called.tool) FROM called WHERE called.tool IS NOT NULL
    )
    SELECT tool FROM called WHERE tool IS NOT NULL`);
  return rows.map(({ tool }) => tool);
}

/** The judged calls of one tool after another. The database finds the next batch while the caller works on this one. */
export async function* pastCalls(service: Service, tools: readonly string[], since: Date): AsyncGenerator<PastCall[]> {
  const batches = (async function* () {
    for (const tool of tools) yield* callsOf(service, tool, since);
  })();
  for (let batch = await batches.next(); !batch.done; ) {
    const next = batches.next();
    // A failure is thrown where it is awaited, unless the caller has left by then.
    next.catch(() => {});
    yield batch.value;
    batch = await next;
  }
}

/** The latest first. No connection is held between two batches. */
async function* callsOf({ pool }: Service, tool: string, since: Date): AsyncGenerator<PastCall[]> {
  let position: unknown[] = ["infinity", null, null];
  for (;;) {
    const { rows } = await pool.query<Row>(
      `SELECT c.facts, c.judged_at AS "judgedAt", c.run_id AS "runId", c.id,
              r.person_id AS "personId", r.thread_id AS "threadId", t.agent_id AS "agentId"
       FROM (
         SELECT facts, judged_at, run_id, id FROM calls
         WHERE tool = $1 AND facts IS NOT NULL AND judged_at BETWEEN $2 AND $4
           AND (judged_at < $4 OR (run_id, id) < ($5::uuid, $6::text))
         ORDER BY judged_at DESC, run_id DESC, id DESC LIMIT $3
       ) c JOIN runs r ON r.id = c.run_id JOIN threads t ON t.id = r.thread_id
       ORDER BY c.judged_at DESC, c.run_id DESC, c.id DESC`,
      [tool, since, limits.replayBatchCalls, ...position],
    );
    yield rows.map((row) => ({ ...row, facts: JSON.parse(row.facts) }));
    const last = rows[limits.replayBatchCalls - 1];
    if (!last) return;
    position = [last.judgedAt, last.runId, last.id];
  }
}
