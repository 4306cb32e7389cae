// A busy organisation's spending, made up, for the ledger's benchmark.
import type pg from "pg";
import { sumsSql } from "../packages/service/src/ledger/tally";

export const sampleGroups =
  "support sales finance engineering legal marketing research design operations warehouse security people".split(" ");

const agents = "support analyst writer coder researcher triage translator planner auditor onboarding billing recruiter";
const models = [
  { id: "claude-sonnet-5-6", input: 2 },
  { id: "claude-haiku-4-5", input: 1 },
  { id: "claude-opus-4-5", input: 5 },
  { id: "claude-sonnet-4-5", input: 3 },
];

interface Sample {
  count: number;
  /** The runs are spread evenly from `from` up to `to`, but for lighter weekends. */
  from: Date;
  to: Date;
}

/** Adds charges by all users, in runs of 1 to 9 requests. A few people, agents and models account for most of them. */
export async function addSampleCharges(pool: pg.Pool, { count, from, to }: Sample): Promise<void> {
  await pool.query(
    `WITH people AS (SELECT row_number() OVER (ORDER BY md5(email)) - 1 AS n, id, groups FROM users),
     drawn AS MATERIALIZED (
       SELECT gen_random_uuid() AS run_id, 1 + n % 9 AS requests, 2000 + random() ^ 6 * 90000 AS size,
              $2::timestamptz + n / ($1::int / 5.0 + 9) * ($3::timestamptz - $2::timestamptz) AS at,
              floor(random() ^ 2 * (SELECT count(*) FROM people)) AS person,
              floor(random() ^ 2 * cardinality($4::text[]))::int AS agent, random() < 0.1 AS is_moved,
              random() < 0.7 AS rests
       FROM generate_series(0, $1::int / 5 + 8) AS n
     ), runs AS MATERIALIZED (
       SELECT run_id, requests, size, id AS person_id, groups, ($4::text[])[1 + agent] AS agent,
              CASE WHEN rests AND extract(isodow FROM at) > 5 THEN greatest($2, at - interval '3 days') ELSE at END AS at,
              $5::jsonb -> (CASE WHEN is_moved THEN 1 ELSE agent % jsonb_array_length($5) END) AS model
       FROM drawn JOIN people ON n = person ORDER BY 7
     ), requests AS MATERIALIZED (
       SELECT runs.*, request, (model ->> 'input')::float8 AS rate, floor(50 + random() ^ 3 * 3000) AS output,
              floor(size) * (request - 1) AS cache_read, floor(size) AS cache_write
       FROM runs, generate_series(1, requests) AS request LIMIT $1
     )
     INSERT INTO charges (run_id, request, thread_id, at, person_id, groups, agent, model, price,
                          input, cache_read, cache_write, output, micro_usd, saved_micro_usd, estimated)
     SELECT run_id, request, run_id, least($3, at + request * interval '8 s'), person_id, groups, agent,
            'anthropic/' || (model ->> 'id'),
            jsonb_build_object('input', rate, 'cacheRead', rate / 10, 'cacheWrite', rate * 1.25, 'output', rate * 5),
            4, cache_read, cache_write, output, ceil(rate * (4 + cache_read / 10 + cache_write * 1.25 + output * 5)),
            rate * (cache_read * 0.9 - cache_write * 0.25), random() < 0.005
     FROM requests`,
    [count, from, to, agents.split(" "), JSON.stringify(models)],
  );
}

/** Adds every charge to the sums, as tallies would have, a day at a time. */
export async function tallySampleCharges(pool: pg.Pool): Promise<void> {
  await pool.query("ANALYZE charges");
  const { rows } = await pool.query<{ day: Date }>(
    "SELECT DISTINCT date_trunc('day', at) AS day FROM charges ORDER BY 1",
  );
  for (const { day } of rows) {
    await pool.query(
      `WITH fresh AS (SELECT * FROM charges WHERE at >= $1 AND at < $1 + interval '1 day'), ${sumsSql("fresh")} SELECT`,
      [day],
    );
  }
}
