import { atMost, type Need, type RequestRef } from "@roundtrip/harness";
import type pg from "pg";
import { amountOf, unitOf } from "../budgets/schema";
import type { Lease } from "../journal/lease";
import { batched } from "../platform/batching";
import { literal, lockSql, prepared } from "../platform/exclusive";
import { isOutage } from "../platform/outage";
import type { Service } from "../platform/service";
import { accountsSql, distinctMeters, type Meter, type Spender, spendsFrom } from "./accounts";
import { chargeSql } from "./entries";
import { metersJson, readingsSql } from "./standings";
import type { When } from "./windows";

export interface Claim extends RequestRef {
  person: Spender;
  lease: Pick<Lease, "threadId" | "epoch">;
}

const holdIfAllFit = prepared<{ fits: boolean }>(
  "hold_if_all_fit",
  `WITH verdict AS (
     SELECT bool_and(wanted <= greatest(0, amount + topped_up - spent - held)) AS fits
     FROM (${readingsSql("$1")}) AS reading
       JOIN json_to_recordset($2::json) AS cap (index int, wanted bigint, amount bigint) USING (index)
   ), granted AS (
     INSERT INTO holds (run_id, request, stage, thread_id, epoch, at, person_id, accounts, micro_usd, tokens)
     SELECT run_id, request, 'granted', thread_id, epoch, $4::timestamptz, person_id,
            ${accountsSql("person_id", "groups")}, micro_usd, tokens
     FROM verdict, json_to_recordset($3::json) AS claim (
       run_id uuid, request int, thread_id uuid, epoch int, person_id uuid, groups text[], micro_usd bigint, tokens bigint)
     -- A worker that has been replaced is told that it fits, and is then turned away by its commit.
     WHERE fits AND epoch = (SELECT journal.epoch FROM journals journal WHERE journal.thread_id = claim.thread_id)
     ON CONFLICT DO NOTHING
   )
   SELECT fits FROM verdict`,
);

interface Wish {
  claim: Claim;
  need: Need;
  meters: Meter[];
  when: When;
}

/**
 * Reserves `need` on every meter, or on none if one lacks the room. Only this takes room away, so only this locks:
 * the accounts, in order, and for no longer than Postgres needs. A charge replaces a hold by no more than it was.
 */
export function takeHold(pool: pg.Pool, claim: Claim, need: Need, meters: Meter[], when: When): Promise<boolean> {
  return together(pool, { claim, need, meters, when });
}

/** Runs that share an account would otherwise each wait for the disk in turn. */
const together = batched(holdEach);

/** Where not all fit, or one is at fault, it halves them until it knows which. The earlier go first. */
async function holdEach(pool: pg.Pool, wishes: Wish[]): Promise<Promise<boolean>[]> {
  const isOneClock = new Set(wishes.map(({ when }) => when.timeZone)).size === 1;
  const all = isOneClock ? holdAll(pool, wishes) : Promise.resolve(false);
  if ((await all.catch(isOutage)) || wishes.length === 1) return wishes.map(() => all);
  const half = wishes.length >> 1;
  return [...(await holdEach(pool, wishes.slice(0, half))), ...(await holdEach(pool, wishes.slice(half)))];
}

async function holdAll(pool: pg.Pool, wishes: Wish[]): Promise<boolean> {
  const { when } = wishes.reduce((latest, wish) => (wish.when.now > latest.when.now ? wish : latest));
  const meters = distinctMeters(wishes.flatMap((wish) => wish.meters));
  const caps = meters.map(({ budget, account }, index) => {
    // A hold counts in all of its person's accounts, also in one whose budget they have not read yet.
    const sharing = wishes.filter(({ claim }) => spendsFrom(claim.person, account));
    const wanted = sharing.reduce((sum, { need }) => sum + (atMost(need, unitOf(budget)) ?? 0), 0);
    return { index, wanted, amount: amountOf(budget) };
  });
  const holds = wishes.map(({ claim: { runId, request, person, lease }, need }) => ({
    ...{ run_id: runId, request, thread_id: lease.threadId, epoch: lease.epoch },
    ...{ person_id: person.id, groups: person.groups },
    ...{ micro_usd: atMost(need, "usd") ?? 0, tokens: atMost(need, "tokens") ?? 0 },
  }));
  const locks = [...new Set(meters.map(({ account }) => account))].sort().map((account) => `spend ${account}`);
  const rows = await holdIfAllFit(
    pool,
    [lockSql(...locks), releaseSql(wishes.map(({ claim }) => claim))],
    [metersJson(meters, when), JSON.stringify(caps), JSON.stringify(holds), new Date(when.now).toISOString()],
  );
  return rows[0]?.fits === true;
}

export async function releaseHold(pool: pg.Pool, claim: Claim): Promise<void> {
  await pool.query(releaseSql([claim]));
}

/** Also what an earlier worker was granted for the run, or an attempt whose answer was lost. */
function releaseSql(claims: Claim[]): string {
  const runIds = `${literal(`{${claims.map(({ runId }) => runId)}}`)}::uuid[]`;
  const epochs = `${literal(`{${claims.map(({ lease }) => lease.epoch)}}`)}::int[]`;
  return `DELETE FROM holds WHERE stage = 'granted' AND epoch <= (${epochs})[array_position(${runIds}, run_id)]`;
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
