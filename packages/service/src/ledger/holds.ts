import { atMost, type Need, type RequestRef } from "@roundtrip/harness";
import type pg from "pg";
import { amountOf } from "../budgets/schema";
import type { Lease } from "../journal/lease";
import { literal, lockSql, prepared } from "../platform/exclusive";
import type { Service } from "../platform/service";
import { accountsSql, type Meter, type Spender } from "./accounts";
import { chargeSql } from "./entries";
import { metersJson, readingsSql } from "./standings";
import type { When } from "./windows";

export interface Claim extends RequestRef {
  person: Spender;
  lease: Pick<Lease, "threadId" | "epoch">;
}

const holdIfItFits = prepared<{ fits: boolean }>(
  "hold_if_it_fits",
  `WITH verdict AS (
     SELECT bool_and(wanted <= greatest(0, amount + topped_up - spent - held)) AS fits
     FROM (${readingsSql("$1")}) AS reading
       JOIN unnest($2::bigint[], $3::bigint[]) WITH ORDINALITY AS cap (wanted, amount, n) ON n = index + 1
   ), granted AS (
     -- A worker that has been replaced is told that it fits, and is then turned away by its commit.
     INSERT INTO holds (run_id, request, stage, thread_id, epoch, at, person_id, accounts, micro_usd, tokens)
     SELECT $4::uuid, $5::int, 'granted', thread_id, epoch, $6::timestamptz, $7::uuid,
            ${accountsSql("$7::uuid", "ARRAY(SELECT json_array_elements_text($8::json))")}, $9::bigint, $10::bigint
     FROM verdict, journals WHERE fits AND thread_id = $11::uuid AND epoch = $12::int
     ON CONFLICT DO NOTHING
   )
   SELECT fits FROM verdict`,
);

/**
 * Reserves `need` on every meter, or on none if one lacks the room. Only this takes room away, so only this locks:
 * the accounts, in order, and for no longer than Postgres needs. A charge replaces a hold by no more than it was.
 */
export async function takeHold(pool: pg.Pool, claim: Claim, need: Need, meters: Meter[], when: When): Promise<boolean> {
  const { runId, request, person, lease } = claim;
  const [microUsd, tokens] = [atMost(need, "usd") ?? 0, atMost(need, "tokens") ?? 0];
  const wanted = meters.map(({ budget }) => (budget.usd === undefined ? tokens : microUsd));
  const amounts = meters.map(({ budget }) => amountOf(budget));
  const locks = [...new Set(meters.map(({ account }) => account))].sort().map((account) => lockSql(`spend ${account}`));
  const rows = await holdIfItFits(
    pool,
    [...locks, releaseSql(claim)],
    [
      ...[metersJson(meters, when), `{${wanted}}`, `{${amounts}}`, runId, request, new Date(when.now).toISOString()],
      ...[person.id, JSON.stringify(person.groups), microUsd, tokens, lease.threadId, lease.epoch],
    ],
  );
  return rows[0]?.fits === true;
}

export async function releaseHold(pool: pg.Pool, claim: Claim): Promise<void> {
  await pool.query(releaseSql(claim));
}

/** Also what an earlier worker was granted for the run, or an attempt whose answer was lost. */
function releaseSql({ runId, lease }: Claim): string {
  return `DELETE FROM holds WHERE run_id = ${literal(runId)} AND stage = 'granted' AND epoch <= ${lease.epoch}`;
}

/**
 * Frees holds whose request can no longer be sent, and charges in full those whose thread was deleted under them. A dead
 * worker's open request is not among them: whoever takes its run over records it, and so charges it, in full.
 */
export async function settleDeadHolds({ pool }: Service): Promise<void> {
  await pool.query(
    `WITH freed AS (
       DELETE FROM holds WHERE stage = 'granted' AND NOT EXISTS (
         SELECT FROM journals journal WHERE journal.thread_id = holds.thread_id
           AND (journal.epoch < holds.epoch OR journal.epoch = holds.epoch AND lease_until IS NOT NULL))
     ), orphans AS (
       SELECT run_id, request, tokens - max_tokens AS input, 0 AS cache_read, 0 AS cache_write, max_tokens AS output,
              micro_usd, 0 AS saved_micro_usd, true AS estimated
       FROM holds WHERE stage = 'sent' AND NOT EXISTS (SELECT FROM journals WHERE thread_id = holds.thread_id)
       FOR UPDATE SKIP LOCKED
     ), ${chargeSql("orphans")}
     SELECT`,
  );
}
