const tokens = "input + cache_read + cache_write + output";

/** The columns of `usage_days` that add up, and how each comes from charges. */
export const daySums = {
  requests: "count(*)",
  micro_usd: "sum(micro_usd)",
  tokens: `sum(${tokens})`,
  cached_tokens: "sum(cache_read)",
  output_tokens: "sum(output)",
  saved_micro_usd: "sum(saved_micro_usd)",
  estimated_requests: "count(*) FILTER (WHERE estimated)",
  estimated_micro_usd: "coalesce(sum(micro_usd) FILTER (WHERE estimated), 0)",
  unpriced_requests: "count(*) FILTER (WHERE price IS NULL OR price = 'null')",
};

const offsets = (column: string): string => `(SELECT array_agg(${column} ORDER BY starts_at) FROM usage_offsets)`;

/** The local day of a charge. */
export const daySql = `((at AT TIME ZONE 'UTC') + interval '1 minute' *
  coalesce((${offsets("minutes")})[width_bucket(at, ${offsets("starts_at")})], 0))::date`;

/** Parts of a WITH clause, each named, that add the rows of `charges` (a table or a query's name) to the Usage tables. */
export function rollupsSql(charges: string): string[] {
  return [`by_day AS (${addToDaysSql(charges)})`, `by_run AS (${addToRunsSql(charges)})`];
}

export function addToDaysSql(charges: string): string {
  const columns = Object.keys(daySums);
  return `
    INSERT INTO usage_days AS old (day, person_id, groups, agent, model, key, ${columns.join(", ")})
    SELECT ${daySql}, person_id, groups, agent, model,
           sha256(convert_to(json_build_array(person_id, groups, agent, model)::text, 'UTF8')),
           ${Object.values(daySums).join(", ")}
    FROM ${charges} GROUP BY 1, 2, 3, 4, 5
    ON CONFLICT (day, key) DO UPDATE
    SET ${columns.map((column) => `${column} = old.${column} + excluded.${column}`).join(", ")}`;
}

function addToRunsSql(charges: string): string {
  const merged = (column: string): string =>
    `ARRAY(SELECT DISTINCT unnest(old.${column} || excluded.${column}) ORDER BY 1)`;
  return `
    INSERT INTO usage_runs AS old
      (run_id, thread_id, person_id, agent, groups, models, first_at, last_at, requests, micro_usd, tokens, estimated)
    SELECT run_id, thread_id::uuid, person_id::uuid, agent,
           ARRAY(SELECT DISTINCT name #>> '{}' FROM jsonb_path_query(groups, '$[*][*]') AS name ORDER BY 1),
           models, first_at, last_at, requests, micro_usd, tokens, estimated
    FROM (SELECT run_id, min(thread_id::text) AS thread_id, min(person_id::text) AS person_id, min(agent) AS agent,
                 jsonb_agg(DISTINCT groups) AS groups, array_agg(DISTINCT model) AS models,
                 min(at) AS first_at, max(at) AS last_at, count(*) AS requests, sum(micro_usd) AS micro_usd,
                 sum(${tokens}) AS tokens, bool_or(estimated) AS estimated
          FROM ${charges} GROUP BY run_id) AS run
    ON CONFLICT (run_id) DO UPDATE
    SET groups = ${merged("groups")}, models = ${merged("models")},
        first_at = least(old.first_at, excluded.first_at), last_at = greatest(old.last_at, excluded.last_at),
        requests = old.requests + excluded.requests, micro_usd = old.micro_usd + excluded.micro_usd,
        tokens = old.tokens + excluded.tokens, estimated = old.estimated OR excluded.estimated`;
}
