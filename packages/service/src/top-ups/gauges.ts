import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { requireBudget } from "../budgets/lookup";
import type { BudgetEntry } from "../budgets/schema";
import { type Meter, metersOf, personIdOf, type Spender } from "../ledger/accounts";
import { readStandings, type Standing } from "../ledger/standings";
import type { BudgetFacts } from "../notifications/notice";
import { currentOrganisation } from "../organisation/lookup";
import { ServiceError } from "../platform/errors";
import type { Db, Service } from "../platform/service";

/** A run that a budget has paused, with what its next request needs at the lowest and at the usual `max_tokens`. */
export interface PausedRun {
  personId: string;
  least: number;
  most: number;
}

/** A meter's reading, and the runs that wait for room in it. */
export interface Gauge extends Standing {
  paused: PausedRun[];
}

/** A run whose model has no price is left out, since no amount would help it. */
export const isPausedForRoom = { least: { not: null }, run: { status: "paused", reason: "budget" } } as const;

/** In the order of `meters`. It takes connections of its own, so call it outside a transaction. */
export async function readGauges({ db, pool, now }: Service, meters: readonly Meter[]): Promise<Gauge[]> {
  if (meters.length === 0) return [];
  const { timeZone } = await currentOrganisation(db);
  const standings = await readStandings(pool, meters, { now: now(), timeZone });
  const waits = await db.budgetWait.findMany({
    where: { ...isPausedForRoom, budget: { in: [...new Set(meters.map(({ budget }) => budget.name))] } },
    select: { budget: true, account: true, least: true, most: true, run: { select: { personId: true } } },
  });
  return standings.map((standing) => ({
    ...standing,
    paused: waits
      .filter(({ budget, account }) => budget === standing.budget.name && account === standing.account)
      .map(({ run, least, most }) => ({ personId: run.personId, least: Number(least), most: Number(most) })),
  }));
}

export async function readGauge(service: Service, meter: Meter): Promise<Gauge> {
  const [gauge] = await readGauges(service, [meter]);
  if (!gauge) throw new Error("A meter gave no reading.");
  return gauge;
}

export function meterFor(budget: BudgetEntry, person: Spender): Meter {
  const [meter] = metersOf([budget], person);
  if (!meter) throw new ServiceError("not_found", `The budget "${budget.name}" does not cover ${person.email}.`);
  return meter;
}

/** Puts a budget's appeals and top-ups in one order, and makes sure that it is still the budget that was read. */
export async function lockBudget(tx: Db, budget: BudgetEntry): Promise<void> {
  await tx.$executeRaw`SELECT FROM budgets WHERE name = ${budget.name} FOR NO KEY UPDATE`;
  if (!isDeepStrictEqual((await requireBudget(tx, budget.name)).definition, budget)) {
    throw new ServiceError("conflict", `The budget "${budget.name}" has just been changed. Look again, then retry.`);
  }
}

/** The email address of the person whose account it is. Null for a shared one. */
export async function holderOf(db: Db, account: string): Promise<string | null> {
  const id = personIdOf(account);
  return id && (await db.user.findUniqueOrThrow({ where: { id }, select: { email: true } })).email;
}

export async function factsOf(db: Db, standing: Standing): Promise<BudgetFacts> {
  const { budget, account, unit, limit, spent, endsAt } = standing;
  return {
    ...{ budget: budget.name, account, user: await holderOf(db, account), window: budget.window },
    ...{ unit, limit, spent, endsAt: new Date(endsAt).toISOString(), appeal: null },
  };
}

/** How a meter stood when someone appealed or was warned, to tell later whether that still holds. */
export const Mark = z.object({ period: z.string(), endsAt: z.number(), limit: z.number(), spent: z.number() });
export type Mark = z.output<typeof Mark>;

export function markOf({ budget: { window }, unit, startsAt, endsAt, limit, spent }: Standing): Mark {
  return { period: `${unit} ${window === "5h" ? window : `${window} ${startsAt}`}`, endsAt, limit, spent };
}

/** A new window has begun, or the budget now counts something else. */
export function isOutdated(mark: Mark, standing: Standing): boolean {
  return mark.period !== markOf(standing).period;
}

/** There is more room than there was, and less than `share` is spent. */
export function hasEased(mark: Mark, { limit, spent }: Standing, share: number): boolean {
  return limit - spent > mark.limit - mark.spent && spent < limit * share;
}
