import { nameKeyOf } from "../agents/schema";
import type { BudgetEntry } from "../budgets/schema";
import { budgetWarnings, type Spenders, unpricedUnder } from "../budgets/warnings";
import { splitModelRef } from "../providers/models";
import type { Path } from "./fields";
import type { Config } from "./read";
import { type Remark, within } from "./remarks";

/** `stored` are all budgets once the file is applied: its agents and providers also meet those that it does not name. */
export function warningsAboutBudgets(config: Config, stored: readonly BudgetEntry[], spenders: Spenders): Remark[] {
  const missingPrices = stored.flatMap((budget) =>
    unpricedUnder(budget, spenders).flatMap(({ name, definition: { model } }) => {
      const path =
        placeOf(config, "budgets", budget.name) ??
        placeOf(config, "agents", name) ??
        placeOf(config, "providers", splitModelRef(model).provider);
      const fix = "Give the model usdPerMillionTokens (zeros if it is free), or set the budget in tokens.";
      const message = `The budget "${budget.name}" will pause runs of "${name}", because ${model} has no price. ${fix}`;
      return path ? [{ path, message }] : [];
    }),
  );
  return [
    ...config.budgets.flatMap((budget, index) => within(["budgets", index], budgetWarnings(budget, spenders))),
    ...missingPrices,
  ];
}

function placeOf(config: Config, section: "budgets" | "agents" | "providers", name: string): Path | undefined {
  const index = config[section].findIndex((entry) => nameKeyOf(entry.name) === nameKeyOf(name));
  return index < 0 ? undefined : [section, index];
}
