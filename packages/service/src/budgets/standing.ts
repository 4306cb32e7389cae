import { Unit } from "@roundtrip/harness";
import { z } from "zod";
import type { Meter } from "../ledger/accounts";
import { firstSpending, readStandings, type Standing } from "../ledger/standings";
import type { Organisation } from "../organisation/lookup";
import type { Service } from "../platform/service";
import { Pace, paceOf } from "./pace";
import { type BudgetEntry, Window } from "./schema";

/** A budget in one account, as people are shown it. */
export const BudgetStanding = z.object({
  name: z.string(),
  account: z.string().describe("Whose spending counts: everyone, group:NAME or person:ID."),
  scope: z.string().describe("Whom the budget is for, in words."),
  window: Window,
  unit: Unit.describe("Amounts are in micro-dollars for usd, and otherwise in tokens."),
  limit: z.number().describe("The budget's amount, and the top-ups that are in force."),
  toppedUp: z.number(),
  spent: z.number(),
  held: z.number().describe("Reserved for requests that are under way."),
  left: z.number(),
  startsAt: z.iso.datetime(),
  endsAt: z.iso.datetime().describe("When all that has been spent so far has stopped counting."),
  pace: Pace.nullable().describe("For weekly and monthly budgets."),
  cheaperModel: z.string().optional(),
});
export type BudgetStanding = z.output<typeof BudgetStanding>;

export function scopeInWords({ eachUser, group, user }: BudgetEntry): string {
  if (user !== undefined) return user;
  const whole = eachUser ? "Each person" : "Everyone";
  return `${whole}${group === undefined ? "" : ` in ${group}`}${eachUser ? "" : " together"}`;
}

/** In the order of `meters`. One reading gives both the window's spending and today's, so that they agree. */
export async function describeMeters(
  service: Service,
  meters: readonly Meter[],
  organisation: Organisation,
): Promise<BudgetStanding[]> {
  const now = service.now();
  const paced = meters.filter(({ budget }) => budget.window === "week" || budget.window === "month");
  const daily = paced.map(({ budget, account }): Meter => ({ budget: { ...budget, window: "day" }, account }));
  const standings = await readStandings(service.pool, [...meters, ...daily], { now, timeZone: organisation.timeZone });
  const spentTodayIn = new Map(paced.map((meter, index) => [meter, standings[meters.length + index]?.spent]));
  const firsts = await firstSpending(service.pool, [...new Set(paced.map(({ account }) => account))]);
  return meters.flatMap((meter, index) => {
    const [standing, spentToday] = [standings[index], spentTodayIn.get(meter)];
    if (!standing) return [];
    if (spentToday === undefined) return describe(standing, null);
    const firstSpentAt = firsts.get(meter.account) ?? now;
    return describe(standing, paceOf({ ...standing, spentToday, firstSpentAt }, now, organisation));
  });
}

function describe(standing: Standing, pace: Pace | null): BudgetStanding {
  const { budget, account, unit, limit, toppedUp, spent, held } = standing;
  return {
    ...{ name: budget.name, account, scope: scopeInWords(budget), window: budget.window, unit },
    ...{ limit, toppedUp, spent, held, left: Math.max(0, limit - spent - held) },
    ...{ startsAt: new Date(standing.startsAt).toISOString(), endsAt: new Date(standing.endsAt).toISOString() },
    ...{ pace, cheaperModel: budget.cheaperModel },
  };
}
