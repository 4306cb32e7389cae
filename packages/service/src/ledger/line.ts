import { type RequestRef, Unit } from "@roundtrip/harness";
import type pg from "pg";
import { z } from "zod";
import type { Standing } from "./standings";

// Runs that a budget holds up stand in a line for it. What those ahead need counts as held, so that a stream of small
// requests cannot starve a large one. One that does not fit in what is unspent holds nobody up. And of other people's
// runs only each person's first counts, so that nobody's backlog stands in front of someone else.

/** What a run wanted when it was held up, so that the request can be planned again without a worker. */
export const StoredIntent = z.object({
  /** `provider/id` */
  model: z.string(),
  movedBy: z.string().nullable(),
  isSubagent: z.boolean().optional(),
  /** By model id. */
  inputTokens: z.record(z.string(), z.number()),
  ownCaps: z.array(z.object({ name: z.string(), unit: Unit, limit: z.number(), spent: z.number(), held: z.number() })),
  /** What its person was told, and when. */
  told: z.object({ at: z.number(), limit: z.number(), roomAt: z.number().nullable(), others: z.array(z.string()) }),
});
export type StoredIntent = z.output<typeof StoredIntent>;

export interface Place {
  budget: string;
  account: string;
  least: number | null;
  most: number | null;
}

/** Selects from `wait` and its `run` the places that still mean something. */
export const livePlacesSql = `
  budget_waits wait JOIN runs run ON run.id = wait.run_id AND run.request_count < wait.request AND NOT run.stopping
    AND (run.status IN ('queued', 'running') OR (run.status, run.reason) IN (('waiting', 'hold'), ('paused', 'budget')))
    AND NOT EXISTS (SELECT FROM holds WHERE (holds.run_id, holds.request) = (wait.run_id, wait.request))`;

/** One meter's line, as it is walked from the front. `claimsAhead` works out the same for a single run. */
export class Line {
  private firsts = 0;
  /** By person: what their places after the first claim. */
  private readonly backlogs = new Map<string, number>();

  constructor(readonly standing: Standing) {}

  get isEmpty(): boolean {
    return this.backlogs.size === 0;
  }

  claimsAheadOf(personId: string): number {
    return this.firsts + (this.backlogs.get(personId) ?? 0);
  }

  pass(personId: string, { least, most }: Place): void {
    if (least === null || most === null || least > this.standing.limit - this.standing.spent) return;
    const backlog = this.backlogs.get(personId);
    if (backlog === undefined) this.firsts += most;
    this.backlogs.set(personId, backlog === undefined ? 0 : backlog + most);
  }
}

/** For each of `standings`, what is claimed by the places before the run's own, or by all if it has none. */
export async function claimsAhead(
  pool: pg.Pool,
  { runId, request, personId }: RequestRef & { personId: string },
  standings: Standing[],
): Promise<number[]> {
  const meters = standings.map(({ budget, account, limit, spent }) => [budget.name, account, limit - spent] as const);
  const { rows } = await pool.query<{ claimed: number }>({
    name: "claims-ahead",
    text: `SELECT (
             SELECT coalesce(sum(most) FILTER (WHERE turn = 1 OR person_id = $3), 0)::float8 FROM (
               SELECT most, person_id, row_number() OVER (PARTITION BY person_id ORDER BY since, wait.run_id) AS turn
               FROM ${livePlacesSql}
               WHERE (wait.budget, wait.account) = (meter.budget, meter.account) AND wait."least" <= meter.unspent
                 AND (since, wait.run_id) < (
                   coalesce((SELECT since FROM budget_waits WHERE run_id = $1 AND request = $2), 'infinity'), $1)
             ) AS ahead) AS claimed
           FROM unnest($4::text[], $5::text[], $6::bigint[]) WITH ORDINALITY AS meter (budget, account, unspent, n)
           ORDER BY n`,
    values: [runId, request, personId, ...[0, 1, 2].map((column) => meters.map((meter) => meter[column]))],
  });
  return rows.map(({ claimed }) => claimed);
}

/** A run keeps its place for as long as it is the same request that it wants to make. */
export async function takePlace(
  pool: pg.Pool,
  { runId, request }: RequestRef,
  { budget, account, least, most }: Place,
  intent: StoredIntent,
): Promise<void> {
  await pool.query(
    `INSERT INTO budget_waits (run_id, request, budget, account, "least", most, intent)
     SELECT id, $2, $3, $4, $5, $6, $7 FROM runs WHERE id = $1 AND request_count < $2 FOR KEY SHARE
     ON CONFLICT (run_id) DO UPDATE SET
       since = CASE WHEN budget_waits.request = excluded.request THEN budget_waits.since ELSE excluded.since END,
       request = excluded.request, budget = excluded.budget, account = excluded.account,
       "least" = excluded."least", most = excluded.most, intent = excluded.intent`,
    [runId, request, budget, account, least, most, intent],
  );
}

export async function forgetPastPlaces(pool: pg.Pool): Promise<void> {
  await pool.query(
    `DELETE FROM budget_waits wait USING runs run
     WHERE run.id = wait.run_id AND (run.request_count >= wait.request OR run.status IN ('done', 'stopped', 'failed'))`,
  );
}
