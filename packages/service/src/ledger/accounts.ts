import type { BudgetEntry } from "../budgets/schema";
import type { Person } from "../platform/operation";

/** Whose spending is added up. Every charge counts in its person's account, in each of their groups' and in everyone's. */
export type Account = "everyone" | `group:${string}` | `person:${string}`;

export type Spender = Pick<Person, "id" | "email" | "groups">;

/** One budget, as it applies to one account. A budget for each person has a meter for each. */
export interface Meter {
  budget: BudgetEntry;
  account: Account;
}

/** All the meters that a person's requests are held against. */
export function metersOf(budgets: readonly BudgetEntry[], person: Spender): Meter[] {
  return budgets
    .filter((budget) => covers(budget, person))
    .map((budget) => sharedMeterOf(budget) ?? { budget, account: `person:${person.id}` });
}

/** Null for a budget that gives each person an account. */
export function sharedMeterOf(budget: BudgetEntry): Meter | null {
  if (budget.eachUser || budget.user !== undefined) return null;
  return { budget, account: budget.group === undefined ? "everyone" : `group:${budget.group}` };
}

/** Tells meters apart in a map. A stored row names its budget only. */
export function meterKey({ budget, account }: { budget: BudgetEntry | string; account: string }): string {
  return `${typeof budget === "string" ? budget : budget.name}\n${account}`;
}

/** A budget that was changed between two readings of it counts as two. */
export function definitionKey({ budget, account }: Meter): string {
  return `${account}\n${JSON.stringify(budget)}`;
}

export function distinctMeters(meters: readonly Meter[]): Meter[] {
  return [...new Map(meters.map((meter) => [definitionKey(meter), meter])).values()];
}

export function spendsFrom({ id, groups }: Spender, account: Account): boolean {
  return account === "everyone" || account === `person:${id}` || groups.some((group) => account === `group:${group}`);
}

function covers({ group, user }: BudgetEntry, { email, groups }: Spender): boolean {
  return (group === undefined || groups.includes(group)) && (user === undefined || user === email);
}

/** The array of accounts that a person with these groups spends from. */
export function accountsSql(personId: string, groups: string): string {
  return `ARRAY['everyone', 'person:' || ${personId}] || ARRAY(SELECT DISTINCT 'group:' || unnest(${groups}))`;
}

/** The other way round. */
export function groupsSql(accounts: string): string {
  return `ARRAY(SELECT substr(account, 7) FROM unnest(${accounts}) AS account WHERE account LIKE 'group:%' ORDER BY 1)`;
}

/** Null for a shared account. */
export function personIdOf(account: string): string | null {
  return account.startsWith("person:") ? account.slice("person:".length) : null;
}
