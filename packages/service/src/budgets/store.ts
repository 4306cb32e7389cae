import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { FieldError, figure } from "../config/fields";
import { withSuggestion } from "../config/suggest";
import type { Outcome } from "../config/transaction";
import { limits } from "../limits";
import type { Db } from "../platform/service";
import { availableModels } from "../providers/models";
import { revoke } from "../top-ups/revoke";
import { findBudget, type StoredBudget } from "./lookup";
import type { BudgetEntry } from "./schema";
import { cheaperModelProblem } from "./warnings";

/** Replaces the budget whole. It keeps the first spelling of its name, by which paused runs and top-ups know it. */
export async function storeBudget(tx: Db, actor: Actor, entry: BudgetEntry, now: number): Promise<Outcome> {
  await checkReferences(tx, entry);
  const before = (await findBudget(tx, entry.name))?.definition;
  const name = before?.name ?? entry.name;
  // Through JSON, as it will be read back: without the keys that hold nothing.
  const definition: BudgetEntry = JSON.parse(JSON.stringify({ ...entry, name }));
  if (isDeepStrictEqual(before, definition)) return "unchanged";
  if (!before && (await tx.budget.count()) >= limits.budgetsMax) {
    const advice = 'One budget with "eachUser" covers any number of people.';
    throw new FieldError([], `There can be at most ${figure(limits.budgetsMax)} budgets. ${advice}`);
  }
  await tx.budget.upsert({
    where: { name },
    create: { name, definition },
    update: { definition, version: { increment: 1 } },
  });
  const outcome = before ? "updated" : "created";
  await audit(tx, actor, { action: `budget.${outcome}`, subject: name, before, after: definition });
  // A top-up ends with the window that it was granted for. One for a month would otherwise come anew with each day.
  if (before && before.window !== definition.window) await revoke(tx, actor, { budgetName: name }, now);
  return outcome;
}

export async function deleteBudget(tx: Db, actor: Actor, { definition }: StoredBudget): Promise<void> {
  await tx.budget.delete({ where: { name: definition.name } });
  await audit(tx, actor, { action: "budget.removed", subject: definition.name, before: definition });
}

async function checkReferences(tx: Db, { user, cheaperModel }: BudgetEntry): Promise<void> {
  if (user !== undefined && !(await tx.user.findUnique({ where: { email: user } }))) {
    const emails = (await tx.user.findMany({ select: { email: true } })).map(({ email }) => email);
    throw new FieldError(["user"], withSuggestion(`${user} is not a user. Add or invite them first.`, user, emails));
  }
  const problem = cheaperModel && cheaperModelProblem(cheaperModel, await availableModels(tx));
  if (problem) throw new FieldError(["cheaperModel"], problem);
}
