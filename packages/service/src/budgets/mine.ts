import { z } from "zod";
import { metersOf } from "../ledger/accounts";
import { currentOrganisation } from "../organisation/lookup";
import { operation } from "../platform/operation";
import { allBudgets } from "./lookup";
import { BudgetStanding, describeMeters } from "./standing";

const MyBudgets = z.object({ timeZone: z.string(), items: z.array(BudgetStanding) });

/** Every budget that the caller's requests are held against. */
export const myBudgets = operation({
  access: "member",
  input: z.object({}).optional(),
  output: MyBudgets,
  async run({ service, person }): Promise<z.output<typeof MyBudgets>> {
    const [budgets, organisation] = await Promise.all([allBudgets(service.db), currentOrganisation(service.db)]);
    const items = await describeMeters(service, metersOf(budgets, person), organisation);
    return { timeZone: organisation.timeZone, items };
  },
});
