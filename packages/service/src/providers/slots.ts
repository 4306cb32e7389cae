import type { Delay } from "@roundtrip/harness";
import type pg from "pg";
import type { Lease } from "../journal/lease";
import { limits } from "../limits";
import { batched } from "../platform/batching";
import { exclusively, literal } from "../platform/exclusive";

/** Who wants a slot. It is theirs for no longer than their lease, so a dead worker's slots free themselves. */
export interface Claim {
  provider: string;
  personId: string;
  lease: Pick<Lease, "threadId" | "epoch">;
}

export interface Pace {
  /** Null when the provider takes any number of requests just now. */
  limitedBy: Delay | null;
  /** How much longer it rests. */
  restMs: number;
}

const rampingSql = `rest_until > now() - make_interval(secs => ${limits.providerRampSeconds})`;

/** None while it rests, then one, doubling each second, so that those who waited do not all return at once. */
const openMaxSql = `
  CASE WHEN rest_until > now() THEN 0
       WHEN ${rampingSql} THEN least(slots, 2 ^ floor(extract(epoch FROM now() - rest_until)))::int
       ELSE slots END`;

export const readPace = batched<pg.Pool, string, Pace>(async (pool, providers) => {
  const { rows } = await pool.query<Pace & { name: string }>({
    name: "paces",
    text: `SELECT name, CASE WHEN ${rampingSql} THEN 'rate' WHEN slots IS NOT NULL THEN 'slots' END AS "limitedBy",
                  greatest(0, ceil(extract(epoch FROM rest_until - now()) * 1000))::int AS "restMs"
           FROM providers WHERE name = ANY ($1::text[])`,
    values: [[...new Set(providers)]],
  });
  return providers.map((provider) => rows.find(({ name }) => name === provider) ?? { limitedBy: null, restMs: 0 });
});

export async function restProvider(pool: pg.Pool, provider: string, ms: number): Promise<void> {
  await pool.query(
    "UPDATE providers SET rest_until = greatest(rest_until, now() + make_interval(secs => $2)) WHERE name = $1",
    [provider, ms / 1000],
  );
}

export interface Grant {
  threadId: string;
}

/** Joins the line, unless the claim is in it. Returns the fresh grants, and the claim's own if it has one. */
export function joinLine(pool: pg.Pool, claim: Claim): Promise<Grant[]> {
  const [provider, person] = [literal(claim.provider), literal(claim.personId)];
  // A newcomer joins the round after the one being served, so it waits for at most two requests of anyone else's.
  const join = `
    INSERT INTO provider_slots (thread_id, epoch, provider, person_id, round)
    SELECT ${keySql(claim)}, ${provider}, ${person}::uuid,
           coalesce(1 + greatest(min(round), max(round) FILTER (WHERE person_id = ${person})), 0)
    FROM provider_slots WHERE provider = ${provider} AND NOT granted
    ON CONFLICT DO NOTHING`;
  return dispense(pool, claim, join);
}

/** Returns the grants that this makes room for. */
export function leaveLine(pool: pg.Pool, claim: Claim): Promise<Grant[]> {
  return dispense(pool, claim, `DELETE FROM provider_slots WHERE (thread_id, epoch) = (${keySql(claim)})`);
}

function keySql({ lease }: Claim): string {
  return `${literal(lease.threadId)}::uuid, ${literal(lease.epoch)}::int`;
}

/** Makes `change`, and then hands every free slot to whoever is next. */
function dispense(pool: pg.Pool, claim: Claim, change: string): Promise<Grant[]> {
  const provider = literal(claim.provider);
  const forgetDead = `
    DELETE FROM provider_slots slot WHERE provider = ${provider} AND NOT EXISTS (
      SELECT FROM journals WHERE thread_id = slot.thread_id AND epoch = slot.epoch AND lease_until >= now())`;
  const grant = `
    WITH taken AS (
      SELECT thread_id, epoch FROM provider_slots WHERE provider = ${provider} AND granted
    ), fresh AS (
      UPDATE provider_slots SET granted = true WHERE (thread_id, epoch) IN (
        SELECT thread_id, epoch FROM provider_slots WHERE provider = ${provider} AND NOT granted ORDER BY round, since
        LIMIT (SELECT open_max - least(open_max, (SELECT count(*) FROM taken))
               FROM (SELECT ${openMaxSql} AS open_max FROM providers WHERE name = ${provider}) AS pace))
      RETURNING thread_id
    )
    SELECT thread_id AS "threadId" FROM fresh
    UNION ALL SELECT thread_id FROM taken WHERE (thread_id, epoch) = (${keySql(claim)})`;
  return exclusively<Grant>(pool, `slots ${claim.provider}`, [change, forgetDead, grant]);
}
