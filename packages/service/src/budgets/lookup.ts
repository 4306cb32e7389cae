import { nameKeyOf } from "../agents/schema";
import { ServiceError } from "../platform/errors";
import type { Db } from "../platform/service";
import { BudgetEntry } from "./schema";

export async function allBudgets(db: Db): Promise<BudgetEntry[]> {
  const rows = await db.budget.findMany({ orderBy: { name: "asc" } });
  return rows.map(({ definition }) => BudgetEntry.parse(definition));
}

export interface StoredBudget {
  definition: BudgetEntry;
  version: number;
}

/** In any letter case. */
export async function findBudget(db: Db, name: string): Promise<StoredBudget | null> {
  const key = nameKeyOf(name);
  const where = (await db.budget.findMany({ select: { name: true } })).find((row) => nameKeyOf(row.name) === key);
  const row = where && (await db.budget.findUnique({ where }));
  return row ? { definition: BudgetEntry.parse(row.definition), version: row.version } : null;
}

export async function requireBudget(db: Db, name: string): Promise<StoredBudget> {
  const budget = await findBudget(db, name);
  if (!budget) throw new ServiceError("not_found", `There is no budget named "${name}". It may have been removed.`);
  return budget;
}
