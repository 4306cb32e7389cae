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

interface Change {
  claim: Claim;
  isJoining: boolean;
}

/** Joins the line, unless the claim is in it. Returns the claim's own grant if it has one, and fresh ones to pass on. */
export function joinLine(pool: pg.Pool, claim: Claim): Promise<Grant[]> {
  return together(pool, { claim, isJoining: true });
}

/** Returns fresh grants to pass on. */
export function leaveLine(pool: pg.Pool, claim: Claim): Promise<Grant[]> {
  return together(pool, { claim, isJoining: false });
}

/** Hundreds of runs that each took the lock for themselves would keep out those who come to give a slot back. */
const together = batched<pg.Pool, Change, Grant[]>(async (pool, changes) => {
  const outcomes = new Map<string, Promise<Held[]>>();
  const answers = changes.map(async ({ claim: { provider, lease } }) => {
    const isHerald = !outcomes.has(provider);
    const outcome = outcomes.get(provider) ?? dispense(pool, provider, changes);
    outcomes.set(provider, outcome);
    return (await outcome).filter(({ threadId, epoch, isFresh }) =>
      threadId === lease.threadId ? epoch === lease.epoch : isFresh && isHerald,
    );
  });
  // The next batch gathers meanwhile.
  await Promise.allSettled(answers);
  return answers;
});

interface Held extends Grant {
  epoch: number;
  isFresh: boolean;
}

/** Makes the provider's changes, and then hands every free slot to whoever is next. */
function dispense(pool: pg.Pool, name: string, changes: Change[]): Promise<Held[]> {
  const provider = literal(name);
  const rows = changes
    .filter(({ claim }) => claim.provider === name)
    .map(({ claim: { lease, personId }, isJoining }, turn) => ({
      ...{ thread_id: lease.threadId, epoch: lease.epoch },
      ...{ person_id: personId, is_joining: isJoining, turn },
    }));
  const asked = `json_to_recordset(${literal(JSON.stringify(rows))})
    AS asked (thread_id uuid, epoch int, person_id uuid, is_joining boolean, turn int)`;
  const leave = `
    DELETE FROM provider_slots WHERE (thread_id, epoch) IN (SELECT thread_id, epoch FROM ${asked} WHERE NOT is_joining)`;
  // A newcomer joins the round after the one being served, so it waits for at most two requests of anyone else's.
  const join = `
    INSERT INTO provider_slots (thread_id, epoch, provider, person_id, round, since)
    SELECT thread_id, epoch, ${provider}, person_id,
           row_number() OVER (PARTITION BY person_id ORDER BY turn) + coalesce((
             SELECT greatest(min(round), max(round) FILTER (WHERE person_id = asked.person_id))
             FROM provider_slots WHERE provider = ${provider} AND NOT granted), -1),
           now() + turn * interval '1 microsecond'
    FROM ${asked}
    WHERE is_joining AND NOT EXISTS (SELECT FROM provider_slots WHERE (thread_id, epoch) = (asked.thread_id, asked.epoch))
    ON CONFLICT DO NOTHING`;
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
      RETURNING thread_id, epoch
    )
    SELECT thread_id AS "threadId", epoch, true AS "isFresh" FROM fresh
    UNION ALL SELECT thread_id, epoch, false FROM taken JOIN ${asked} USING (thread_id, epoch)`;
  return exclusively<Held>(pool, `slots ${name}`, [leave, join, forgetDead, grant]);
}
