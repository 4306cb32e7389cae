import type { Entry } from "@roundtrip/harness";
import { ledgerRows } from "../ledger/entries";
import { limits } from "../limits";
import { pack, packJson } from "../platform/packing";
import type { Db } from "../platform/service";
import type { StoredBody } from "../requests/bodies";
import type { Contents } from "../workspace/blobs";
import { bytesAt, type PartName, parts } from "./commit-parts";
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

/** One append to one journal, as the rows that it comes to. */
export interface Commit {
  fence: object;
  rows: Record<PartName, object[]>;
}

/** A commit holds at most one body and one reply, as requests go one at a time. */
export function commitOf(
  { threadId, epoch, seq, inboxSeq }: Head,
  { entries, body, contents = new Map(), partialReply, release, now, leaseSeconds }: Writes,
): Commit {
  const events = entries.map(({ event }) => event);
  const { runs, calls, approvals, files } = project(events);
  return {
    fence: {
      ...{ thread_id: threadId, epoch, seq, inbox_seq: inboxSeq, added: events.length },
      ...{ partial_reply: partialReply, release, lease_seconds: leaseSeconds },
    },
    rows: {
      new_events: events.map((event) => ({ seq: event.seq, type: event.type, payload: packJson(event) })),
      run_changes: runs,
      new_calls: calls.filter(({ tool }) => tool !== undefined),
      call_changes: calls.filter(({ tool }) => tool === undefined),
      new_approvals: approvals,
      stopped_calls: calls.filter(({ status }) => status === "stopped"),
      file_changes: files,
      contents: [...contents].map(([sha256, content]) => ({ sha256, content })),
      new_pieces: body?.newPieces ?? [],
      new_requests: events
        .filter((event) => event.type === "request.started")
        .map(({ runId, request, seq, purpose }) => ({
          ...{ run_id: runId, n: request, seq, is_summary: purpose === "summary" },
          ...{ sha256: body?.sha256, recipe: body?.recipe },
        })),
      replies: entries.flatMap(({ event, attachment }) =>
        attachment?.kind === "reply" && "request" in event
          ? { run_id: event.runId, n: event.request, reply: pack(attachment.received) }
          : [],
      ),
      ...ledgerRows(events, now),
    },
  };
}

export interface Statement {
  name: string;
  text: string;
  values: unknown[];
}

export interface CommitRow {
  /** Its place among the statement's commits. */
  commit: number;
  /** False if its fence did not hold, and it changed nothing. */
  saved: boolean;
}

const partNames = Object.keys(parts) as PartName[];

/**
 * Every append to a journal is this one statement: the fence, the events, their bytes, their projections and their
 * charges. A single commit waits for its locks. A list does not, or one could hold up the rest: it passes over those
 * whose journals are locked, which then have no row, and soon fails at any other lock.
 */
export function commitStatement(given: Commit | Commit[]): Statement {
  const [commits, isShared] = [[given].flat(), Array.isArray(given)];
  // Postgres sets up every part of a statement that it runs, so those with no rows are left out.
  const used = partNames.filter((name) => commits.some(({ rows }) => rows[name].length > 0));
  const bytes = new Bytes();
  const json = (rowsOf: (commit: Commit) => object[]): string =>
    JSON.stringify(commits.flatMap((commit, index) => rowsOf(commit).map((row) => bytes.takenFrom(row, index))));
  const values = [json(({ fence }) => [fence]), ...used.map((name) => json(({ rows }) => rows[name]))];
  const name = `commit ${isShared ? "shared" : "alone"} ${used.map((part) => partNames.indexOf(part))}`;
  if (!texts.has(name)) texts.set(name, textOf(used, isShared));
  return { name, text: texts.get(name) ?? "", values: [bytes.joined(), ...values] };
}

/** Whether the fence held, for a commit that is part of a transaction. */
export async function commitWithin(tx: Db, commit: Commit): Promise<boolean> {
  const { text, values } = commitStatement(commit);
  return (await tx.$queryRawUnsafe<CommitRow[]>(text, ...values))[0]?.saved ?? false;
}

const texts = new Map<string, string>();

function textOf(used: PartName[], isShared: boolean): string {
  const free = isShared
    ? `SELECT fences.* FROM set_config('lock_timeout', '${limits.groupLockMs}', true), fences JOIN journals USING (thread_id)
       FOR NO KEY UPDATE OF journals SKIP LOCKED`
    : // Tells the planner what it cannot know of JSON.
      "SELECT * FROM fences LIMIT 1";
  const writes = used.map(
    (name, index) => `, ${name} AS (
      SELECT thread_id, epoch, given.* FROM head
      JOIN json_to_recordset($${index + 3}::text::json) AS given (commit int, ${parts[name].columns}) USING (commit)
    ), ${parts[name].sql}`,
  );
  return `
    WITH fences AS (
      SELECT * FROM json_to_recordset($2::text::json) AS fence (
        commit int, thread_id uuid, epoch int, seq int, inbox_seq int, added int,
        partial_reply int[], release boolean, lease_seconds int)
    ), free AS MATERIALIZED (${free}), head AS (
      UPDATE journals SET
        seq = journals.seq + added,
        partial_reply = ${bytesAt("f.partial_reply")},
        lease_until = CASE WHEN release THEN NULL ELSE greatest(lease_until, now() + make_interval(secs => lease_seconds)) END,
        idle_leases = CASE WHEN release OR added > 0 THEN 0 ELSE idle_leases END
      FROM free f
      WHERE (journals.thread_id, journals.epoch, journals.seq, journals.inbox_seq) = (f.thread_id, f.epoch, f.seq, f.inbox_seq)
      RETURNING commit, f.thread_id, f.epoch
    ), drained AS (
      DELETE FROM inbox_items WHERE thread_id = ANY (ARRAY(SELECT thread_id FROM head))
    ) ${writes.join("")}
    SELECT commit, commit = ANY (ARRAY(SELECT commit FROM head)) AS saved FROM free`;
}

/** Gathers the bytes of a statement's rows. */
class Bytes {
  private readonly all: Uint8Array[] = [];
  private length = 0;

  /** The row with the place of its bytes instead of them. */
  takenFrom(row: object, commit: number): object {
    const copy: Record<string, unknown> = { commit };
    for (const [column, value] of Object.entries(row))
      copy[column] = value instanceof Uint8Array ? this.add(value) : value;
    return copy;
  }

  joined(): Buffer {
    return Buffer.concat(this.all, this.length);
  }

  private add(bytes: Uint8Array): [start: number, length: number] {
    this.all.push(bytes);
    this.length += bytes.length;
    return [this.length - bytes.length + 1, bytes.length];
  }
}
