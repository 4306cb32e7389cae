import { z } from "zod";
import { metersOf } from "../ledger/accounts";
import { livePlacesSql } from "../ledger/line";
import { currentOrganisation } from "../organisation/lookup";
import { type Caller, operation } from "../platform/operation";
import { allBudgets } from "./lookup";
import { BudgetStanding, describeMeters } from "./standing";

const MyBudgets = z.object({
  timeZone: z.string(),
  items: z.array(
    BudgetStanding.extend({ myPausedRuns: z.int().describe("Your runs for which it has too little left.") }),
  ),
});

/** Every budget that the caller's requests are held against. */
export const myBudgets = operation({
  access: "member",
  input: z.void(),
  output: MyBudgets,
  async run(caller): Promise<z.output<typeof MyBudgets>> {
    const { service, person } = caller;
    const [budgets, organisation, paused] = await Promise.all([
      allBudgets(service.db),
      currentOrganisation(service.db),
      pausedRunsByBudget(caller),
    ]);
    const standings = await describeMeters(service, metersOf(budgets, person), organisation);
    const items = standings.map((standing) => ({ ...standing, myPausedRuns: paused.get(standing.name) ?? 0 }));
    return { timeZone: organisation.timeZone, items };
  },
});

/** Without those that lack a price, which more room would not help. */
async function pausedRunsByBudget({ service, person }: Caller): Promise<Map<string, number>> {
  const { rows } = await service.pool.query<{ budget: string; count: number }>(
    `SELECT wait.budget, count(*)::int FROM ${livePlacesSql}
     WHERE run.person_id = $1 AND run.status = 'paused' AND wait."least" IS NOT NULL GROUP BY 1`,
    [person.id],
  );
  return new Map(rows.map(({ budget, count }) => [budget, count]));
}
