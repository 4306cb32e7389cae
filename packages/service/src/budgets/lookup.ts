import type { Db } from "../platform/service";
import { BudgetEntry } from "./schema";

export async function allBudgets(db: Db): Promise<BudgetEntry[]> {
  const rows = await db.budget.findMany({ orderBy: { name: "asc" } });
  return rows.map(({ definition }) => BudgetEntry.parse(definition));
}
