import type { Inputs } from "@/ui/trpc";
import type { Budget } from "./queries";
import { readBudgetAmount, type Unit, type Window } from "./words";

type Entry = Inputs["budgets"]["save"];

export const audiences = {
  each: "Each person",
  everyone: "Everyone together",
  eachInGroup: "Each person in a group",
  group: "A group together",
  user: "One person",
};
export type Audience = keyof typeof audiences;

/** The editor's fields, as typed. */
export interface BudgetValues {
  name: string;
  audience: Audience;
  group: string;
  user: string;
  amount: string;
  unit: Unit;
  window: Window;
  cheaperModel: string;
}

export type Problems = Partial<Record<keyof BudgetValues, string>>;

export const blankValues: BudgetValues = {
  ...{ name: "", audience: "each", group: "", user: "" },
  ...{ amount: "", unit: "usd", window: "month", cheaperModel: "" },
};

export function hasGroup(audience: Audience): boolean {
  return audience === "group" || audience === "eachInGroup";
}

export function toValues(budget: Budget): BudgetValues {
  const { name, group = "", user = "", usd, tokens = 0, window, cheaperModel = "" } = budget;
  const amount = (usd ?? tokens).toLocaleString("en-US", { maximumFractionDigits: 6 });
  const unit = usd === undefined ? "tokens" : "usd";
  return { name, audience: audienceOf(budget), group, user, amount, unit, window, cheaperModel };
}

function audienceOf({ eachUser, group, user }: Budget): Audience {
  if (user !== undefined) return "user";
  if (group !== undefined) return eachUser ? "eachInGroup" : "group";
  return eachUser ? "each" : "everyone";
}

/** Leaves out what the hidden fields still hold. */
export function toEntry(values: BudgetValues): { entry?: Entry; problems: Problems } {
  const { name, audience, group, user, unit, window, cheaperModel } = values;
  const read = readBudgetAmount(values.amount, unit);
  const problems: Problems = {
    ...(!name.trim() && { name: "Give the budget a name." }),
    ...(hasGroup(audience) && !group.trim() && { group: "Name a group." }),
    ...(audience === "user" && !user.trim() && { user: "Enter the person's email." }),
    ...("problem" in read && { amount: read.problem }),
  };
  if ("problem" in read || Object.keys(problems).length > 0) return { problems };
  const entry = {
    ...{ name, window, [unit]: read.amount, eachUser: audience === "each" || audience === "eachInGroup" },
    ...(hasGroup(audience) && { group }),
    ...(audience === "user" && { user }),
    ...(unit === "usd" && cheaperModel && { cheaperModel }),
  };
  return { entry, problems };
}
