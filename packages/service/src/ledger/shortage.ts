import { amountInWords, noPriceInWords, type Shortage } from "@roundtrip/harness";
import { DateTime } from "luxon";
import type pg from "pg";
import { amountOf, type Window } from "../budgets/schema";
import type { Standing } from "./standings";
import { minuteMs, rollingMs } from "./windows";

/** When the window will have freed `needs`, if nothing more is spent. Null if it never will. */
export async function roomAt(pool: pg.Pool, standing: Standing, needs: number | null): Promise<number | null> {
  const { budget, account, unit, startsAt, endsAt } = standing;
  if (needs === null) return null;
  if (budget.window !== "5h") return needs <= amountOf(budget) ? endsAt : null;

  const amount = unit === "usd" ? "micro_usd" : "tokens";
  const { rows } = await pool.query<{ at: Date | null }>(
    `WITH spending AS (
       SELECT starts_at, ${amount} AS amount FROM counters WHERE account = $1 AND minutes = 1 AND starts_at >= $2
       UNION ALL
       SELECT date_trunc('minute', at), ${amount} FROM holds WHERE $1 = ANY (accounts) AND stage = 'charged' AND at >= $2
     ), moments AS (
       SELECT starts_at + $3 * interval '1 ms' AS at, sum(amount) OVER () - sum(amount) OVER (ORDER BY starts_at) AS spent
       FROM spending
     )
     SELECT min(at) AS at FROM moments WHERE spent + $4 <= $5 + (
       SELECT coalesce(sum(amount), 0) FROM top_ups
       WHERE budget_name = $6 AND account = $1 AND unit = $7 AND expires_at > moments.at)`,
    [account, new Date(startsAt), rollingMs + minuteMs, needs, amountOf(budget), budget.name, unit],
  );
  return rows[0]?.at?.getTime() ?? null;
}

/** The names of the budgets in the way besides `named`. */
export function othersThan(named: { name: string }, obstacles: readonly { cap: { name: string } }[]): string[] {
  return obstacles.flatMap(({ cap }) => (cap === named ? [] : [cap.name])).sort();
}

const windowWords: Record<Window, string> = {
  "5h": "for the last 5 hours",
  day: "for today",
  week: "for this week",
  month: "for this month",
};

export function waitInWords({ budget }: Standing): string {
  return `Other requests have reserved what is left of the budget "${budget.name}". This run goes on when they are done.`;
}

export function pauseInWords(
  { budget }: Standing,
  { unit, limit, spent, needs, roomAt, others }: Shortage,
  { model, timeZone }: { model: { provider: string; id: string }; timeZone: string },
): string {
  if (needs === null) return `The budget "${budget.name}" is in dollars, and ${noPriceInWords(model)}`;
  const [left, whole, needed] = [Math.max(0, limit - spent), limit, needs].map((amount) => amountInWords(amount, unit));
  const standing = `The budget "${budget.name}" has ${left} left of ${whole} ${windowWords[budget.window]}`;
  const moment = roomAt && DateTime.fromMillis(roomAt, { zone: timeZone, locale: "en-US" });
  const outlook = moment
    ? `The run goes on by itself on ${moment.toFormat("cccc, LLLL d, 'at' HH:mm")} (${timeZone}), or when an admin adds to the budget.`
    : `That is more than the budget's own ${amountInWords(amountOf(budget), unit)}, so the run goes on only when an admin adds to it.`;
  const also = others.length > 0 ? ` Too little is also left in ${others.map((name) => `"${name}"`).join(", ")}.` : "";
  return `${standing}, and the next request could take ${needed}. ${outlook}${also}`;
}
