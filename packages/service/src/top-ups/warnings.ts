import { allBudgets } from "../budgets/lookup";
import { type Meter, meterKey, metersOf, personIdOf, sharedMeterOf } from "../ledger/accounts";
import { limits } from "../limits";
import { announceBudget } from "../notifications/budget-topic";
import type { BudgetWarning } from "../platform/generated/client";
import type { Service } from "../platform/service";
import { factsOf, type Gauge, hasEased, isOutdated, isPausedForRoom, Mark, markOf, readGauges } from "./gauges";

type Warning = "budget.nearly_spent" | "budget.used_up";

/** Gives the warnings that are due. Any number of processes may do so at once. */
export async function warnOfBudgets(service: Service): Promise<void> {
  const given = await service.db.budgetWarning.findMany();
  const gauges = await readGauges(service, await watchedMeters(service, given));
  const givenFor = new Map(given.map((row) => [`${row.event} ${meterKey({ ...row, budget: row.budgetName })}`, row]));
  const standing = new Set<BudgetWarning>();
  const due: [Gauge, Warning][] = [];

  for (const gauge of gauges) {
    const stands = (event: Warning): boolean => {
      const row = givenFor.get(`${event} ${meterKey(gauge)}`);
      if (!row || isOver(Mark.parse(row.mark), gauge, service.now())) return false;
      standing.add(row);
      return true;
    };
    const [saidLow, saidUsedUp] = [stands("budget.nearly_spent"), stands("budget.used_up")];
    // After "used up", "nearly spent" would be no news.
    if (saidUsedUp) continue;
    if (gauge.paused.length > 0) due.push([gauge, "budget.used_up"]);
    else if (!saidLow && isNearlySpent(gauge)) due.push([gauge, "budget.nearly_spent"]);
  }

  // By id, so that a slow process cannot delete the warning that another has given since.
  const over = given.filter((row) => !standing.has(row)).map(({ id }) => id);
  if (over.length > 0) await service.db.budgetWarning.deleteMany({ where: { id: { in: over } } });
  for (const [gauge, event] of due) await warn(service, gauge, event);
}

function isNearlySpent({ spent, limit }: Gauge | Mark): boolean {
  return spent > 0 && spent >= limit * limits.budgetWarnShare;
}

function isOver(mark: Mark, gauge: Gauge, now: number): boolean {
  if (isOutdated(mark, gauge)) return true;
  if (gauge.paused.length > 0) return false;
  // One large request can pause while much is left, and that must not silence the warnings of the real end.
  if (!isNearlySpent(mark) && isNearlySpent(gauge)) return true;
  const share = limits.budgetWarnAgainShare;
  return hasEased(mark, gauge, share) || (mark.endsAt <= now && gauge.spent < gauge.limit * share);
}

/** Of all the processes that find a warning due, only the one that records it queues anything. */
async function warn({ db }: Service, gauge: Gauge, event: Warning): Promise<void> {
  await db.$transaction(async (tx) => {
    const data = { budgetName: gauge.budget.name, account: gauge.account, event, mark: markOf(gauge) };
    const { count } = await tx.budgetWarning.createMany({ data, skipDuplicates: true });
    if (count === 1) await announceBudget(tx, event, await factsOf(tx, gauge));
  });
}

/** The shared ones, and those of the people who have spent lately, have a paused run or have been warned. */
async function watchedMeters({ db, now }: Service, given: BudgetWarning[]): Promise<Meter[]> {
  const budgets = await allBudgets(db);
  const shared = budgets.flatMap((budget) => sharedMeterOf(budget) ?? []);
  const personal = budgets.filter((budget) => !sharedMeterOf(budget));
  if (personal.length === 0) return shared;

  const since = new Date(now() - limits.budgetWatchedSinceMs);
  const spenders = await db.charge.groupBy({ by: ["personId"], where: { at: { gte: since } } });
  const waits = await db.budgetWait.groupBy({ by: ["account"], where: isPausedForRoom });
  const ids = new Set([
    ...spenders.map(({ personId }) => personId),
    ...[...waits, ...given].flatMap(({ account }) => personIdOf(account) ?? []),
  ]);
  const people = await db.user.findMany({
    where: { id: { in: [...ids] } },
    select: { id: true, email: true, groups: true },
  });
  return [...shared, ...people.flatMap((person) => metersOf(personal, person))];
}
