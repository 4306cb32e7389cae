import { amountInWords, atLeast, type ModelInfo, type Unit } from "@roundtrip/harness";
import { type AgentDefinition, currentAgents, type DefinedAgent, mayUse } from "../agents/lookup";
import type { Remark } from "../config/remarks";
import { withSuggestion } from "../config/suggest";
import { metersOf, type Spender } from "../ledger/accounts";
import { limits } from "../limits";
import type { Db } from "../platform/service";
import { isDemoModel } from "../providers/demo";
import { availableModels } from "../providers/models";
import { amountOf, type BudgetEntry, unitOf } from "./schema";

type Models = ReadonlyMap<string, ModelInfo>;

/** Who can spend, and on what. */
export interface Spenders {
  /** Without those who are deactivated. */
  people: Spender[];
  /** Without the demo's, which count against no budget. */
  agents: DefinedAgent[];
  models: Models;
}

export async function readSpenders(db: Db): Promise<Spenders> {
  const select = { id: true, email: true, groups: true };
  return {
    people: await db.user.findMany({ where: { deactivatedAt: null }, select }),
    agents: (await currentAgents(db)).filter(({ definition }) => !isDemoModel(definition.model)),
    models: await availableModels(db),
  };
}

export function peopleUnder(budget: BudgetEntry, people: readonly Spender[]): Spender[] {
  return people.filter((person) => metersOf([budget], person).length > 0);
}

function agentsUnder(budget: BudgetEntry, { people, agents }: Spenders): DefinedAgent[] {
  if (budget.group === undefined && budget.user === undefined) return agents;
  const groups = [...new Set([budget.group ?? [], ...peopleUnder(budget, people).map(({ groups }) => groups)].flat())];
  return agents.filter((agent) => mayUse({ groups }, agent));
}

/** The agents whose runs the budget would pause, because their spending cannot be counted in dollars. */
export function unpricedUnder(budget: BudgetEntry, spenders: Spenders): DefinedAgent[] {
  return unitOf(budget) === "usd" ? unpricedAgents({ ...spenders, agents: agentsUnder(budget, spenders) }) : [];
}

export function unpricedAgents({ agents, models }: Spenders): DefinedAgent[] {
  return agents.filter(({ definition }) => models.get(definition.model)?.price === null);
}

export function cheaperModelProblem(ref: string, models: Models): string | undefined {
  if (isDemoModel(ref)) return "The demo's model plays only its own script, so it cannot be the cheaper model.";
  const model = models.get(ref);
  if (!model) return withSuggestion(`The cheaper model ${ref} is not connected.`, ref, [...models.keys()]);
  return model.price ? undefined : `The cheaper model ${ref} has no price. Set one under Admin, Prices.`;
}

/** Roughly the least room in which an agent's first request fits, in micro-dollars or tokens. */
export function firstRequestNeeds(
  { instructions }: Pick<AgentDefinition, "instructions">,
  { maxOutputTokens, price }: ModelInfo,
  unit: Unit,
): number {
  const inputTokens = instructions.length + limits.firstRequestTokens;
  return atLeast({ inputTokens, maxTokens: maxOutputTokens, price }, unit) ?? 0;
}

/** Rounded up to a cent or a thousand tokens. */
export function roomInWords(amount: number, unit: Unit): string {
  const step = unit === "usd" ? 10_000 : 1_000;
  return `one request needs about ${amountInWords(Math.ceil(amount / step) * step, unit)} of room`;
}

/** What is valid in a budget, but will not do what its author expects. Missing prices are `unpricedUnder`. */
export function budgetWarnings(budget: BudgetEntry, spenders: Spenders): Remark[] {
  const messages = {
    group: emptyGroupWarning(budget, spenders),
    [unitOf(budget)]: smallAmountWarning(budget, spenders),
    cheaperModel: budget.cheaperModel && cheaperModelProblem(budget.cheaperModel, spenders.models),
  };
  return Object.entries(messages).flatMap(([key, message]) => (message ? [{ path: [key], message }] : []));
}

function emptyGroupWarning({ name, group }: BudgetEntry, { people }: Spenders): string | undefined {
  if (group === undefined || people.some(({ groups }) => groups.includes(group))) return undefined;
  const groups = [...new Set(people.flatMap(({ groups }) => groups))];
  return withSuggestion(`The budget "${name}" caps nobody: the group "${group}" has no members.`, group, groups);
}

function smallAmountWarning(budget: BudgetEntry, spenders: Spenders): string | undefined {
  const [unit, amount] = [unitOf(budget), amountOf(budget)];
  if (amount === 0) return `The budget "${budget.name}" is zero, which allows no spending at all.`;
  const [dearest] = agentsUnder(budget, spenders)
    .flatMap(({ name, definition }) => {
      const model = spenders.models.get(definition.model);
      return model ? [{ name, needs: firstRequestNeeds(definition, model, unit) }] : [];
    })
    .sort((a, b) => b.needs - a.needs);
  if (!dearest || dearest.needs <= amount) return undefined;
  return `The budget "${budget.name}" may pause runs of "${dearest.name}" at once: ${roomInWords(dearest.needs, unit)}.`;
}
