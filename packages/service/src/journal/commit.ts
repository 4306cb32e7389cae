import type { Entry } from "@roundtrip/harness";
import { ledgerSql, ledgerValues } from "../ledger/entries";
import { pack, packJson } from "../platform/packing";
import type { StoredBody } from "../requests/bodies";
import type { Contents } from "../workspace/blobs";
import { project } from "./projections";

/** What the writer believes about the journal. If any of it is out of date, the commit changes nothing. */
export interface Head {
  threadId: string;
  epoch: number;
  seq: number;
  inboxSeq: number;
}

export interface Writes {
  entries: readonly Entry[];
  /** For the entry that has a body attached, if one has. */
  body?: StoredBody;
  /** Of the files and pictures that the entries refer to, unless they are stored already. */
  contents?: Contents;
  partialReply: Uint8Array | null;
  release: boolean;
  /** By the clock that budgets go by. */
  now: number;
  /** Renews the lease for this long, so that its holder has all of that time to act on the commit. */
  leaseSeconds?: number;
}

/**
 * Every append to a journal is this one statement: the fence, the events, their bytes, their projections and their charges. Each part
 * selects from `head`, so it happens only if the fence holds. It returns one row if it did, and none if not.
 */
export const commitSql = `
WITH head AS (
  UPDATE journals SET
    seq = seq + cardinality($5::bytea[]),
    partial_reply = $6::bytea,
    lease_until = CASE WHEN $7::boolean THEN NULL ELSE greatest(lease_until, now() + make_interval(secs => $24::int)) END,
    idle_leases = CASE WHEN $7::boolean OR cardinality($5::bytea[]) > 0 THEN 0 ELSE idle_leases END
  WHERE thread_id = $1::uuid AND epoch = $2::int AND seq = $3::int AND inbox_seq = $4::int
  RETURNING thread_id
), drained AS (
  DELETE FROM inbox_items USING head WHERE inbox_items.thread_id = head.thread_id
), appended AS (
  INSERT INTO events (thread_id, seq, type, payload)
  SELECT thread_id, $3::int + n, type, payload FROM head, unnest($27::text[], $5::bytea[]) WITH ORDINALITY AS e (type, payload, n)
), changed_runs AS (
  UPDATE runs SET
    status = coalesce(c.status, runs.status),
    reason = CASE WHEN c.status IS NULL THEN runs.reason ELSE c.reason END,
    message = CASE WHEN c.status IS NULL THEN runs.message ELSE c.message END,
    admitted = runs.admitted AND coalesce(c.status IN ('queued', 'running'), true),
    agent_version = coalesce(c.agent_version, runs.agent_version),
    request_count = coalesce(c.request_count, runs.request_count),
    reply_seq = coalesce(c.reply_seq, runs.reply_seq),
    first_seq = coalesce(nullif(runs.first_seq, 0), c.first_seq),
    last_seq = c.last_seq,
    is_indexed = false,
    cost_micro_usd = runs.cost_micro_usd + c.added_micro_usd
  FROM head, json_to_recordset($8::text::json) AS c (
    id uuid, status run_status, reason text, message text,
    agent_version int, request_count int, reply_seq int, first_seq int, last_seq int, added_micro_usd bigint)
  WHERE runs.id = c.id
), call_changes AS (
  SELECT c.* FROM head, json_to_recordset($9::text::json) AS c (
    run_id uuid, id text, reply_seq int, position int, tool text, status call_status, action action_outcome,
    effect effect, rule text, rule_version int, facts text, judged_at timestamptz)
), new_calls AS (
  INSERT INTO calls (run_id, id, reply_seq, position, tool, status, action, effect, rule, rule_version, facts, judged_at)
  SELECT * FROM call_changes WHERE tool IS NOT NULL
), changed_calls AS (
  UPDATE calls SET
    status = coalesce(c.status, calls.status),
    action = coalesce(c.action, calls.action),
    effect = coalesce(c.effect, calls.effect),
    rule = CASE WHEN c.effect IS NULL THEN calls.rule ELSE c.rule END,
    rule_version = CASE WHEN c.effect IS NULL THEN calls.rule_version ELSE c.rule_version END,
    facts = coalesce(c.facts, calls.facts),
    judged_at = coalesce(c.judged_at, calls.judged_at)
  FROM call_changes c
  WHERE c.tool IS NULL AND calls.run_id = c.run_id AND calls.id = c.id
), new_approvals AS (
  INSERT INTO approvals (id, run_id, call_id, seq, status, expires_at, approvers)
  SELECT a.* FROM head, json_to_recordset($23::text::json)
    AS a (id uuid, run_id uuid, call_id text, seq int, status approval_status, expires_at timestamptz, approvers text[])
), withdrawn_approvals AS (
  UPDATE approvals SET status = 'withdrawn' FROM call_changes c
  WHERE c.status = 'stopped' AND approvals.run_id = c.run_id AND approvals.call_id = c.id AND approvals.status = 'pending'
), file_changes AS (
  SELECT thread_id, c.* FROM head, json_to_recordset($10::text::json) AS c (path text, sha256 text, bytes int)
), written_files AS (
  INSERT INTO files (thread_id, path, sha256, bytes, changed_at) SELECT *, now() FROM file_changes WHERE sha256 IS NOT NULL
  ON CONFLICT (thread_id, path) DO UPDATE SET sha256 = excluded.sha256, bytes = excluded.bytes, changed_at = now()
), deleted_files AS (
  DELETE FROM files USING file_changes c WHERE c.sha256 IS NULL AND files.thread_id = c.thread_id AND files.path = c.path
), new_blobs AS (
  -- The update never happens, but it locks a blob that exists, so that it is not collected before it is referred to.
  INSERT INTO blobs (sha256, content) SELECT b.* FROM head, unnest($11::text[], $12::bytea[]) AS b ORDER BY 1
  ON CONFLICT (sha256) DO UPDATE SET content = excluded.content WHERE false
), blob_references AS (
  INSERT INTO thread_blobs (thread_id, sha256, bytes)
  SELECT thread_id, sha256, octet_length(content) FROM head, unnest($11::text[], $12::bytea[]) AS b (sha256, content)
  ON CONFLICT DO NOTHING
), new_pieces AS (
  INSERT INTO request_pieces (thread_id, sha256, payload)
  SELECT thread_id, p.* FROM head, unnest($13::bytea[], $14::bytea[]) AS p ON CONFLICT DO NOTHING
), new_request AS (
  INSERT INTO requests (run_id, n, seq, sha256, recipe, is_summary)
  SELECT $15::uuid, $16::int, $17::int, $18::bytea, $19::bytea, $28::boolean FROM head WHERE $15::uuid IS NOT NULL
), replied_request AS (
  UPDATE requests SET reply = $22::bytea FROM head WHERE run_id = $20::uuid AND n = $21::int
), ${ledgerSql("$2", "$25", "$26")}
SELECT 1 AS saved FROM head`;

/** The parameters of `commitSql`. A commit holds at most one body and one reply, as requests go one at a time. */
export function commitValues(
  head: Head,
  { entries, body, contents = new Map(), partialReply, release, now, leaseSeconds }: Writes,
): unknown[] {
  const events = entries.map(({ event }) => event);
  const { runs, calls, approvals, files } = project(events);
  const pieces = body?.newPieces ?? [];
  const sent = events.find((event) => event.type === "request.started");
  const [reply] = entries.flatMap(({ event, attachment }) =>
    attachment?.kind === "reply" && "request" in event ? [{ ...event, payload: pack(attachment.received) }] : [],
  );

  return [
    [head.threadId, head.epoch, head.seq, head.inboxSeq],
    [events.map(packJson), partialReply, release],
    [JSON.stringify(runs), JSON.stringify(calls), JSON.stringify(files)],
    [[...contents.keys()], [...contents.values()].map((content) => Buffer.from(content))],
    [pieces.map(({ sha256 }) => sha256), pieces.map(({ payload }) => payload)],
    [sent?.runId, sent?.request, sent?.seq, body?.sha256, body?.recipe],
    [reply?.runId, reply?.request, reply?.payload],
    [JSON.stringify(approvals), leaseSeconds],
    ledgerValues(events, now),
    [events.map(({ type }) => type), sent?.purpose === "summary"],
  ].flatMap((group: unknown[]) => group.map((value) => value ?? null));
}
