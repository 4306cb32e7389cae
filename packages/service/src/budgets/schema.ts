import type { Unit } from "@roundtrip/harness";
import { z } from "zod";
import { dollars, flag, GroupName, name, tokenCount } from "../config/fields";
import { limits } from "../limits";
import { Email } from "../people/schema";
import { ModelRef } from "../providers/schema";

export const BudgetName = name("A budget's name");

export const Window = z.enum(["5h", "day", "week", "month"], 'The "window" must be 5h, day, week or month.');
export type Window = z.output<typeof Window>;

export const Dollars = dollars('"usd"', limits.budgetUsdMax);
const Tokens = tokenCount('"tokens"', limits.budgetTokensMax);

export const BudgetEntry = z
  .object({
    name: BudgetName,
    /** Each person whom it covers has the whole amount to themselves. */
    eachUser: flag("eachUser"),
    /** With neither of these two, it covers everyone. */
    group: GroupName.optional(),
    user: Email.optional(),
    window: Window,
    usd: Dollars.optional(),
    tokens: Tokens.optional(),
    cheaperModel: ModelRef.optional(),
  })
  .superRefine(({ group, user, usd, tokens, cheaperModel }, context) => {
    const refuse = (key: string, message: string): void => context.addIssue({ code: "custom", path: [key], message });
    if (group && user) refuse("user", 'A budget is for a "group" or for a "user". Remove one of them.');
    if (usd === undefined && tokens === undefined) refuse("usd", 'Give the budget an amount, as "usd" or "tokens".');
    if (usd !== undefined && tokens !== undefined) {
      refuse("tokens", 'A budget counts "usd" or "tokens". To cap both, make two budgets.');
    }
    if (cheaperModel && tokens !== undefined) {
      refuse("cheaperModel", 'A cheaper model saves no tokens. Remove "cheaperModel", or set the budget in dollars.');
    }
  });
export type BudgetEntry = z.output<typeof BudgetEntry>;

export function unitOf({ usd }: Pick<BudgetEntry, "usd">): Unit {
  return usd === undefined ? "tokens" : "usd";
}

/** In micro-dollars or tokens. */
export function amountOf({ usd, tokens = 0 }: Pick<BudgetEntry, "usd" | "tokens">): number {
  return usd === undefined ? tokens : Math.round(usd * 1e6);
}
