import type pg from "pg";
import type { Service } from "../platform/service";
import type { Head } from "./commit";

/** The right to append to one journal. `inboxSeq` is the last inbox item that the journal already holds. */
export interface Lease extends Head {
  partialReply: Uint8Array | null;
  /** How many leases in a row, this one included, have committed nothing. */
  idleLeases: number;
}

/** Returns null while someone else holds it. Raising the epoch fences out a holder that was only frozen. */
export async function takeLease({ pool, settings }: Service, threadId: string): Promise<Lease | null> {
  const { rows } = await pool.query<Lease>({
    name: "take-lease",
    text: `UPDATE journals SET
             epoch = epoch + 1, lease_until = now() + make_interval(secs => $2), idle_leases = idle_leases + 1
           WHERE thread_id = $1 AND (lease_until IS NULL OR lease_until < now())
           RETURNING thread_id AS "threadId", epoch, seq, inbox_seq AS "inboxSeq",
             partial_reply AS "partialReply", idle_leases AS "idleLeases"`,
    values: [threadId, settings.leaseSeconds],
  });
  const [taken] = rows;
  if (!taken || taken.inboxSeq === 0) return taken ?? null;
  // A statement of its own, so that it sees every item posted while the one above waited for the row.
  const inbox = await pool.query<{ inboxSeq: number }>({
    name: "inbox-start",
    text: `SELECT coalesce((SELECT min(seq) - 1 FROM inbox_items WHERE thread_id = $1), inbox_seq) AS "inboxSeq"
           FROM journals WHERE thread_id = $1`,
    values: [threadId],
  });
  return inbox.rows[0] ? { ...taken, ...inbox.rows[0] } : null;
}

/** For a lease that turned out not to be needed. One that was used is given up by its last commit. */
export async function dropLease({ db }: Service, { threadId, epoch }: Lease): Promise<void> {
  await db.journal.updateMany({ where: { threadId, epoch }, data: { leaseUntil: null, idleLeases: 0 } });
}

/** Returns the leases that were not renewed: given up, lost, or (unless `wait`) locked by another writer just then. */
export async function renewLeases(pool: pg.Pool, leases: Lease[], seconds: number, wait: boolean): Promise<Lease[]> {
  const { rows } = await pool.query<{ thread_id: string }>(
    `UPDATE journals SET lease_until = now() + make_interval(secs => $3)
     WHERE thread_id IN (
       SELECT thread_id FROM journals JOIN unnest($1::uuid[], $2::int[]) AS held (thread_id, epoch) USING (thread_id, epoch)
       WHERE lease_until IS NOT NULL FOR NO KEY UPDATE OF journals ${wait ? "" : "SKIP LOCKED"})
     RETURNING thread_id`,
    [leases.map(({ threadId }) => threadId), leases.map(({ epoch }) => epoch), seconds],
  );
  const renewed = new Set(rows.map((row) => row.thread_id));
  return leases.filter(({ threadId }) => !renewed.has(threadId));
}
