import type { Unit } from "@roundtrip/harness";
import type pg from "pg";
import { amountOf, unitOf, type Window } from "../budgets/schema";
import type { Meter } from "./accounts";
import { type Span, spanOf, type When } from "./windows";

/** A meter's reading. Amounts are in micro-dollars or tokens. */
export interface Standing extends Meter, Span {
  unit: Unit;
  /** The budget's amount, and the top-ups that are in force. */
  limit: number;
  toppedUp: number;
  spent: number;
  held: number;
}

/** Works each window out once: for thousands of meters, the time zone's arithmetic would take longer than the query. */
function spansAt(when: When): (window: Window) => Span {
  const spans: Partial<Record<Window, Span>> = {};
  return (window) => (spans[window] ??= spanOf(window, when));
}

/** The JSON that `readingsSql` takes. */
export function metersJson(meters: readonly Meter[], when: When): string {
  const spanFor = spansAt(when);
  return JSON.stringify(
    meters.map(({ budget, account }, index) => ({
      index,
      budget: budget.name,
      account,
      unit: unitOf(budget),
      starts_at: new Date(spanFor(budget.window).startsAt),
      now: new Date(when.now),
    })),
  );
}

/**
 * Selects `index`, `spent`, `held` and `topped_up` for each meter. A window is covered by minutes up to the next hour,
 * hours up to the next day and then days, so it takes at most about a hundred counters, in any time zone.
 */
export function readingsSql(metersJson: string): string {
  const inUnit = "CASE meter.unit WHEN 'usd' THEN micro_usd ELSE tokens END";
  const next = (length: string): string =>
    `date_bin('${length}', meter.starts_at + interval '${length}' - interval '1 ms', timestamptz 'epoch')`;
  return `
    WITH meter AS (
      SELECT * FROM json_to_recordset(${metersJson}::json)
        AS meter (index int, budget text, account text, unit text, starts_at timestamptz, now timestamptz)
    ), open AS MATERIALIZED (
      SELECT index, sum(${inUnit}) FILTER (WHERE stage = 'charged') AS spent,
             sum(${inUnit}) FILTER (WHERE stage <> 'charged') AS held
      FROM (SELECT stage, at, unnest(accounts) AS account, micro_usd, tokens FROM holds) AS hold JOIN meter USING (account)
      WHERE at >= meter.starts_at GROUP BY index
    )
    SELECT index, counted.spent + coalesce(open.spent, 0) AS spent, coalesce(open.held, 0) AS held,
           topped.amount AS topped_up
    FROM meter LEFT JOIN open USING (index),
      LATERAL (
        SELECT coalesce(sum(part.amount), 0) AS spent
        FROM (VALUES (1, meter.starts_at, ${next("1 hour")}), (60, ${next("1 hour")}, ${next("24 hours")}),
                     (1440, ${next("24 hours")}, 'infinity')) AS stretch (minutes, starts_at, ends_at),
          LATERAL (
            SELECT sum(${inUnit}) AS amount FROM counters
            WHERE account = meter.account AND minutes = stretch.minutes
              AND starts_at >= stretch.starts_at AND starts_at < stretch.ends_at) AS part
      ) AS counted,
      LATERAL (
        SELECT coalesce(sum(amount), 0) AS amount FROM top_ups
        WHERE budget_name = meter.budget AND account = meter.account AND unit = meter.unit AND expires_at > meter.now
      ) AS topped`;
}

interface Reading {
  spent: string;
  held: string;
  topped_up: string;
}

/** In the order of `meters`, all at one moment. */
export async function readStandings(pool: pg.Pool, meters: readonly Meter[], when: When): Promise<Standing[]> {
  if (meters.length === 0) return [];
  const { rows } = await pool.query<Reading>({
    name: "standings",
    text: `${readingsSql("$1")} ORDER BY index`,
    values: [metersJson(meters, when)],
  });
  const spanFor = spansAt(when);
  return meters.map(({ budget, account }, index) => {
    const toppedUp = Number(rows[index]?.topped_up);
    return {
      ...{ budget, account, unit: unitOf(budget), ...spanFor(budget.window) },
      ...{ limit: amountOf(budget) + toppedUp, toppedUp },
      ...{ spent: Number(rows[index]?.spent), held: Number(rows[index]?.held) },
    };
  });
}

/** When each account first spent anything: to the hour while hourly counters are kept, and to the day before that. */
export async function firstSpending(pool: pg.Pool, accounts: readonly string[]): Promise<Map<string, number>> {
  if (accounts.length === 0) return new Map();
  const { rows } = await pool.query<{ name: string; at: Date | null }>(
    `SELECT name, least(
              (SELECT min(at) FROM holds WHERE name = ANY (accounts)),
              (SELECT min(starts_at) FROM counters WHERE account = name AND minutes = 60),
              (SELECT min(starts_at) + interval '23 hours' FROM counters WHERE account = name AND minutes = 1440)) AS at
     FROM unnest($1::text[]) AS name`,
    [accounts],
  );
  return new Map(rows.flatMap(({ name, at }) => (at ? [[name, at.getTime()]] : [])));
}
