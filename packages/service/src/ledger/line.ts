import { type RequestRef, Unit } from "@roundtrip/harness";
import type pg from "pg";
import { z } from "zod";
import type { Meter } from "./accounts";
import type { Standing } from "./standings";

// Runs that a budget holds up stand in a line for it. What those ahead need counts as held, so that a stream of small
// requests cannot starve a large one. One that does not fit in what is unspent holds nobody up.

/** What a run wanted when it was held up, so that the request can be planned again without a worker. */
export const StoredIntent = z.object({
  /** `provider/id` */
  model: z.string(),
  movedBy: z.string().nullable(),
  /** By model id. */
  inputTokens: z.record(z.string(), z.number()),
  ownCaps: z.array(z.object({ name: z.string(), unit: Unit, limit: z.number(), spent: z.number(), held: z.number() })),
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
    AND (run.status IN ('queued', 'running') OR (run.status, run.reason) IN (('waiting', 'hold'), ('paused', 'budget')))`;

export const placeColumnsSql = `wait.budget, wait.account, wait."least"::float8, wait.most::float8`;

export function isAt({ budget, account }: Place, meter: Meter): boolean {
  return budget === meter.budget.name && account === meter.account;
}

/** How much a place keeps back from those behind it. */
export function claimOn({ limit, spent }: Standing, { least, most }: Place): number {
  return least !== null && least <= limit - spent ? (most ?? least) : 0;
}

/** The places at `meters` that were taken before the run's own, or all of them if it has none. */
export async function placesAhead(pool: pg.Pool, { runId, request }: RequestRef, meters: Meter[]): Promise<Place[]> {
  const { rows } = await pool.query<Place>({
    name: "places-ahead",
    text: `SELECT ${placeColumnsSql} FROM ${livePlacesSql}
           WHERE wait.budget = ANY ($3) AND wait.account = ANY ($4) AND (wait.since, wait.run_id) < (
             coalesce((SELECT since FROM budget_waits WHERE run_id = $1 AND request = $2), 'infinity'), $1)`,
    values: [runId, request, meters.map(({ budget }) => budget.name), meters.map(({ account }) => account)],
  });
  return rows;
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
