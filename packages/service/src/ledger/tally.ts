import { limits } from "../limits";
import { exclusively } from "../platform/exclusive";
import type { Service } from "../platform/service";
import { rollupsSql } from "../usage/rollups";
import { accountsSql } from "./accounts";

// A commit writes only its own hold and charge, so no two commits ever wait for one row. The sums are made here.

/** Whoever changes the counters or the Usage tables holds this lock. */
export const tallyLock = "tally";

/** Parts of a WITH clause that add the rows of `charges` (a table or a query's name) to all sums. */
export function sumsSql(charges: string): string {
  const counters = `counted AS (
    INSERT INTO counters (account, minutes, starts_at, micro_usd, tokens)
    SELECT account, minutes, date_bin(make_interval(mins => minutes), at, timestamptz 'epoch'),
           sum(micro_usd), sum(input + cache_read + cache_write + output)
    FROM ${charges} charge, unnest(${accountsSql("charge.person_id", "charge.groups")}) AS account,
         unnest(ARRAY[1, 60, 1440]) AS minutes
    GROUP BY 1, 2, 3
    ON CONFLICT (account, minutes, starts_at) DO UPDATE
    SET micro_usd = counters.micro_usd + excluded.micro_usd, tokens = counters.tokens + excluded.tokens)`;
  return [counters, ...rollupsSql(charges)].join(", ");
}

/** Moves fresh charges from the holds into the sums. In one statement, so that any reading counts each exactly once. */
export async function tally({ pool }: Pick<Service, "pool">): Promise<void> {
  const { rowCount } = await pool.query("SELECT FROM holds WHERE stage = 'charged' LIMIT 1");
  if (rowCount === 0) return;
  await exclusively(pool, tallyLock, [
    `WITH settled AS (DELETE FROM holds WHERE stage = 'charged' RETURNING run_id, request),
          fresh AS (SELECT charges.* FROM charges JOIN settled USING (run_id, request)),
          ${sumsSql("fresh")}
     SELECT`,
  ]);
}

export async function forgetOldCounters({ db, now }: Service): Promise<void> {
  const startsAt = { lt: new Date(now() - limits.counterKeptMs) };
  await db.counter.deleteMany({ where: { startsAt, minutes: { in: [1, 60] } } });
}
