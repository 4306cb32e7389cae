import { z } from "zod";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { currentOrganisation } from "../organisation/lookup";
import { TimeZone } from "../organisation/schema";
import { storeOrganisation } from "../organisation/store";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { availableModels } from "../providers/models";
import { findBudget, requireBudget, type StoredBudget } from "./lookup";
import { BudgetEntry, BudgetName } from "./schema";
import { deleteBudget, storeBudget } from "./store";
import { cheaperModelProblem } from "./warnings";

const BaseVersion = z.int('"baseVersion" must be a version that the list of budgets gave.').optional();

/** Without `baseVersion` it only creates. Unknown keys are refused: a misspelt `group` would cap everyone. */
export const saveBudget = operation({
  access: "admin",
  input: BudgetEntry.safeExtend({ baseVersion: BaseVersion }).strict(),
  run: ({ service, person }, { baseVersion, ...entry }): Promise<{ name: string; version: number }> =>
    configure(service, async (tx) => {
      const current = await findBudget(tx, entry.name);
      if (current && baseVersion === undefined) {
        const message = `There is already a budget named "${current.definition.name}". Choose another name, or edit that one.`;
        throw new ServiceError("conflict", message);
      }
      requireVersion(current, baseVersion);
      await storeBudget(tx, person, entry, service.now());
      const { definition, version } = await requireBudget(tx, entry.name);
      return { name: definition.name, version };
    }),
});

export const removeBudget = operation({
  access: "admin",
  input: z.object({ name: BudgetName, baseVersion: BaseVersion }),
  run: ({ service, person }, { name, baseVersion }): Promise<{ name: string }> =>
    configure(service, async (tx) => {
      const current = await requireBudget(tx, name);
      requireVersion(current, baseVersion);
      await deleteBudget(tx, person, current);
      return { name: current.definition.name };
    }),
});

/** Takes up the caps that set-up proposes, with the time zone by which they reset: all of it or nothing. */
export const startBudgets = operation({
  access: "admin",
  input: z.strictObject({ timeZone: TimeZone, budgets: z.array(BudgetEntry.strict()).max(limits.budgetsMax) }),
  run: ({ service, person }, { timeZone, budgets }): Promise<void> =>
    configure(service, async (tx) => {
      if ((await tx.budget.count()) > 0) {
        throw new ServiceError("conflict", "Someone has set budgets meanwhile. Look at them under Admin, Budgets.");
      }
      await storeOrganisation(tx, person, { ...(await currentOrganisation(tx)), timeZone });
      for (const budget of budgets) await storeBudget(tx, person, budget, service.now());
    }),
});

export const listCheaperModels = operation({
  access: "admin",
  input: z.void(),
  async run({ service }): Promise<string[]> {
    const models = await availableModels(service.db);
    return [...models.keys()].filter((ref) => !cheaperModelProblem(ref, models));
  },
});

function requireVersion(current: StoredBudget | null, baseVersion: number | undefined): void {
  if (baseVersion === undefined || baseVersion === current?.version) return;
  const deed = current ? "changed" : "removed";
  throw new ServiceError("conflict", `Someone ${deed} this budget meanwhile. Look at it again before you change it.`);
}
