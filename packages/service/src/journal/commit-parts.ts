import { ledgerParts } from "../ledger/entries";

/** What a commit does with one kind of row. */
export interface Part {
  /** Of the rows, which come as JSON. Bytes come apart: a column holds their place, for `bytesAt`. */
  columns: string;
  /** Parts of a WITH clause. They select from a query named as the part is, which adds `thread_id` and `epoch`. */
  sql: string;
}

/** All bytes of a statement travel as its first parameter, because an array of them would go as hex text. */
export function bytesAt(place: string): string {
  return `substring($1::bytea FROM ${place}[1] FOR ${place}[2])`;
}

const callColumns = `run_id uuid, id text, reply_seq int, position int, tool text, status call_status, action action_outcome,
  effect effect, rule text, rule_version int, facts text, judged_at timestamptz`;

export const parts = {
  new_events: {
    columns: "seq int, type text, payload int[]",
    sql: `appended AS (
      INSERT INTO events (thread_id, seq, type, payload) SELECT thread_id, seq, type, ${bytesAt("payload")} FROM new_events)`,
  },
  run_changes: {
    columns: `id uuid, status run_status, reason text, message text,
      agent_version int, request_count int, reply_seq int, first_seq int, last_seq int, added_micro_usd bigint`,
    sql: `changed_runs AS (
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
      FROM run_changes c WHERE runs.id = c.id)`,
  },
  new_calls: {
    columns: callColumns,
    sql: `added_calls AS (
      INSERT INTO calls (run_id, id, reply_seq, position, tool, status, action, effect, rule, rule_version, facts, judged_at)
      SELECT run_id, id, reply_seq, position, tool, status, action, effect, rule, rule_version, facts, judged_at
      FROM new_calls)`,
  },
  call_changes: {
    columns: callColumns,
    sql: `changed_calls AS (
      UPDATE calls SET
        status = coalesce(c.status, calls.status),
        action = coalesce(c.action, calls.action),
        effect = coalesce(c.effect, calls.effect),
        rule = CASE WHEN c.effect IS NULL THEN calls.rule ELSE c.rule END,
        rule_version = CASE WHEN c.effect IS NULL THEN calls.rule_version ELSE c.rule_version END,
        facts = coalesce(c.facts, calls.facts),
        judged_at = coalesce(c.judged_at, calls.judged_at)
      FROM call_changes c WHERE calls.run_id = c.run_id AND calls.id = c.id)`,
  },
  new_approvals: {
    columns:
      "id uuid, run_id uuid, call_id text, seq int, status approval_status, expires_at timestamptz, approvers text[]",
    sql: `added_approvals AS (
      INSERT INTO approvals (id, run_id, call_id, seq, status, expires_at, approvers)
      SELECT id, run_id, call_id, seq, status, expires_at, approvers FROM new_approvals)`,
  },
  stopped_calls: {
    columns: "run_id uuid, id text",
    sql: `withdrawn_approvals AS (
      UPDATE approvals SET status = 'withdrawn' WHERE status = 'pending' AND id = ANY (ARRAY(
        SELECT approvals.id FROM stopped_calls c JOIN approvals ON (approvals.run_id, call_id) = (c.run_id, c.id))))`,
  },
  file_changes: {
    columns: "path text, sha256 text, bytes int",
    sql: `written_files AS (
      INSERT INTO files (thread_id, path, sha256, bytes, changed_at)
      SELECT thread_id, path, sha256, bytes, now() FROM file_changes WHERE sha256 IS NOT NULL
      ON CONFLICT (thread_id, path) DO UPDATE SET sha256 = excluded.sha256, bytes = excluded.bytes, changed_at = now()
    ), deleted_files AS (
      DELETE FROM files USING file_changes c WHERE c.sha256 IS NULL AND files.thread_id = c.thread_id AND files.path = c.path)`,
  },
  contents: {
    columns: "sha256 text, content int[]",
    // The update never happens, but it locks a blob that exists, so that it is not collected before it is referred to.
    sql: `added_blobs AS (
      INSERT INTO blobs (sha256, content) SELECT sha256, ${bytesAt("content")} FROM contents ORDER BY 1
      ON CONFLICT (sha256) DO UPDATE SET content = excluded.content WHERE false
    ), blob_references AS (
      INSERT INTO thread_blobs (thread_id, sha256, bytes) SELECT thread_id, sha256, content[2] FROM contents
      ON CONFLICT DO NOTHING)`,
  },
  new_pieces: {
    columns: "sha256 int[], payload int[]",
    sql: `added_pieces AS (
      INSERT INTO request_pieces (thread_id, sha256, payload)
      SELECT thread_id, ${bytesAt("sha256")}, ${bytesAt("payload")} FROM new_pieces ON CONFLICT DO NOTHING)`,
  },
  new_requests: {
    columns: "run_id uuid, n int, seq int, sha256 int[], recipe int[], is_summary boolean",
    sql: `added_requests AS (
      INSERT INTO requests (run_id, n, seq, sha256, recipe, is_summary)
      SELECT run_id, n, seq, ${bytesAt("sha256")}, ${bytesAt("recipe")}, is_summary FROM new_requests)`,
  },
  replies: {
    columns: "run_id uuid, n int, reply int[]",
    sql: `replied_requests AS (
      UPDATE requests SET reply = ${bytesAt("r.reply")} FROM replies r WHERE (requests.run_id, requests.n) = (r.run_id, r.n))`,
  },
  ...ledgerParts,
} satisfies Record<string, Part>;

export type PartName = keyof typeof parts;
