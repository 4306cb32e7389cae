import { limits } from "../limits";
import type { Gauge } from "./gauges";

type Reading = Pick<Gauge, "unit" | "limit" | "toppedUp" | "spent" | "paused">;

/** The least with which each of the paused runs can make its next request. */
export function neededFor({ limit, spent, paused }: Reading): number {
  if (paused.length === 0) return 0;
  return Math.max(0, paused.reduce((sum, { least }) => sum + least, spent) - limit);
}

/** A round amount that gives the paused runs a reply of full length, and is no mere crumb of the budget. */
export function suggestedFor({ unit, limit, toppedUp, spent, paused }: Reading): number {
  const lacking = paused.reduce((sum, { most }) => sum + most, spent) - limit;
  const worthwhile = (limit - toppedUp) * limits.topUpSuggestedShare || limits.topUpSuggestedDefault[unit];
  const [min, max] = unit === "usd" ? [10_000, limits.budgetUsdMax * 1e6] : [1_000, limits.budgetTokensMax];
  return Math.min(max, roundUp(Math.max(min, lacking, worthwhile)));
}

function roundUp(amount: number): number {
  const power = 10 ** (String(Math.ceil(amount)).length - 1);
  return ([1, 1.5, 2, 2.5, 3, 4, 5, 7.5].find((step) => step * power >= amount) ?? 10) * power;
}
