import { emptyTrace, findingsOf, foldTrace, type Trace } from "@roundtrip/harness/inspect";
import { packTrace } from "../inspect/saved-trace";
import { readBatches } from "../journal/batches";
import { limits } from "../limits";
import { storable } from "../platform/packing";
import { type Repeating, repeatStaggered } from "../platform/repeat";
import type { Service } from "../platform/service";
import { RunTexts } from "./words";

interface Stale {
  id: string;
  threadId: string;
  firstSeq: number;
  lastSeq: number;
}

/** Keeps the list of runs and its search up to date, off the path of the runs themselves. Every process does. */
export function startIndexing(service: Service): Repeating {
  let isBehind = false;
  return repeatStaggered(
    () => (isBehind ? 0 : limits.sweepMs),
    async (closing) => {
      isBehind = false;
      try {
        isBehind = (await indexRuns(service, closing)) === limits.indexedRunsPerRound;
      } catch (err) {
        service.log.warn({ err }, "Runs could not be indexed");
      }
    },
  );
}

/** Returns how many it took on. One that is left undone is taken again, by any process, once it is due. */
async function indexRuns(service: Service, closing?: AbortSignal): Promise<number> {
  const { rows } = await service.pool.query<Stale>(
    `UPDATE runs SET indexed_at = now() WHERE id IN (
       SELECT id FROM runs
       WHERE NOT is_indexed AND last_seq > 0
         AND (indexed_at IS NULL OR indexed_at < now() - interval '1 ms' * (
           $2 * request_count + CASE status WHEN 'running' THEN $4::int ELSE $1::int END))
       ORDER BY indexed_at NULLS FIRST LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED)
     RETURNING id, thread_id AS "threadId", first_seq AS "firstSeq", last_seq AS "lastSeq"`,
    [limits.reindexMs, limits.reindexMsPerRequest, limits.indexedRunsPerRound, limits.reindexRunningMs],
  );
  for (const run of rows) {
    if (closing?.aborted) break;
    await index(service, run).catch((err: unknown) =>
      service.log.warn({ err, runId: run.id }, "A run was not indexed"),
    );
  }
  return rows.length;
}

async function index({ db, pool }: Service, { id, threadId, firstSeq, lastSeq }: Stale): Promise<void> {
  let trace = emptyTrace(id);
  const texts = new RunTexts();
  for await (const events of readBatches(db, threadId, firstSeq - 1, lastSeq)) {
    trace = foldTrace(trace, events);
    for (const event of events) if (event.runId === id) texts.add(event);
  }
  // The run's row is locked first, so a commit either comes after this, and marks the run again, or is seen by it.
  await pool.query(
    `WITH run AS (
       UPDATE runs SET is_indexed = (last_seq = $2) WHERE id = $1 RETURNING id
     ), digest AS (
       INSERT INTO run_digests (run_id, seq, prompt, models, tools, findings, worked_ms, trace)
       SELECT id, $2, $3, $4, $5, $6, $7, $8 FROM run
       ON CONFLICT (run_id) DO UPDATE
       SET (seq, prompt, models, tools, findings, worked_ms, trace) = ($2, $3, $4, $5, $6, $7, $8)
       WHERE run_digests.seq <= $2
       RETURNING run_id
     )
     INSERT INTO run_words (run_id, words) SELECT run_id, $9::tsvector FROM digest
     ON CONFLICT (run_id) DO UPDATE SET words = excluded.words`,
    [id, lastSeq, ...digestOf(trace), texts.vector],
  );
}

function digestOf(trace: Trace): unknown[] {
  const distinct = (names: string[]): string[] => [...new Set(names)].slice(0, limits.digestNamesMax).map(storable);
  return [
    storable(trace.prompt),
    distinct(trace.requests.map(({ model }) => model)),
    distinct(trace.calls.map(({ tool }) => tool)),
    distinct(findingsOf(trace).map(({ kind }) => kind)),
    trace.time.model + trace.time.tools,
    packTrace(trace),
  ];
}
