import { z } from "zod";
import { audit } from "../audit/record";
import { requireBudget } from "../budgets/lookup";
import { BudgetName } from "../budgets/schema";
import { limits } from "../limits";
import { announceBudget } from "../notifications/budget-topic";
import { ServiceError } from "../platform/errors";
import type { Appeal, Prisma, TopUp } from "../platform/generated/client";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { factsOf, lockBudget, markOf, meterFor, readGauge } from "./gauges";
import { AppealReport, Decline } from "./schema";

export function isOpenAt(now: number): Prisma.AppealWhereInput {
  return { status: "open", expiresAt: { gt: new Date(now) } };
}

/** Asking again while an appeal is open changes nothing, and returns that one. */
export const makeAppeal = operation({
  access: "member",
  input: z.object({ budget: BudgetName }),
  output: AppealReport,
  async run({ service, person }, input): Promise<AppealReport> {
    const { definition: budget } = await requireBudget(service.db, input.budget);
    const gauge = await readGauge(service, meterFor(budget, person));
    const now = service.now();
    const own = { budgetName: budget.name, account: gauge.account, personId: person.id };

    return service.db.$transaction(async (tx) => {
      await lockBudget(tx, budget);
      const [latest] = await latestAppeals(tx, own, now);
      if (latest?.status === "open") return latest;
      if (latest?.againAt) {
        const minutes = Math.ceil((Date.parse(latest.againAt) - now) / 60_000);
        throw new ServiceError("conflict", `An admin has just declined this. You can ask again in ${minutes} min.`);
      }
      const made = await tx.appeal.create({
        data: { ...own, mark: markOf(gauge), createdAt: new Date(now), expiresAt: new Date(gauge.endsAt) },
      });
      const appeal = { id: made.id, requester: person.email, decider: null, amount: null, note: null };
      await announceBudget(tx, "appeal.made", { ...(await factsOf(tx, gauge)), appeal });
      await audit(tx, person, { action: "appeal.made", subject: budget.name, after: { appealId: made.id } });
      return report({ ...made, topUp: null }, now);
    });
  },
});

/** For each budget, the caller's latest appeal in its current window. */
export const myAppeals = operation({
  access: "member",
  input: z.void(),
  output: z.object({ items: z.array(AppealReport) }),
  run: async ({ service, person }) => ({
    items: await latestAppeals(service.db, { personId: person.id }, service.now()),
  }),
});

export const declineAppeal = operation({
  access: "admin",
  input: Decline,
  async run({ service, person }, { appealId: id, note: given }): Promise<void> {
    const { budgetName, person: requester } = await findOpenAppeal(service.db, id, service.now());
    const { definition: budget } = await requireBudget(service.db, budgetName);
    const gauge = await readGauge(service, meterFor(budget, requester));
    const answer = { decider: person.email, note: given || null };

    await service.db.$transaction(async (tx) => {
      await lockBudget(tx, budget);
      await findOpenAppeal(tx, id, service.now());
      await tx.appeal.update({
        where: { id },
        data: { ...answer, status: "declined", closedAt: new Date(service.now()) },
      });
      const appeal = { id, requester: requester.email, amount: null, ...answer };
      await announceBudget(tx, "appeal.declined", { ...(await factsOf(tx, gauge)), appeal });
      const after = { appealId: id, requester: requester.email, note: given || undefined };
      await audit(tx, person, { action: "appeal.declined", subject: budget.name, after });
    });
  },
});

export type AppealOfPerson = Prisma.AppealGetPayload<{ include: { person: true } }>;

export async function findOpenAppeal(db: Db, id: string, now: number): Promise<AppealOfPerson> {
  const appeal = await db.appeal.findUnique({ where: { id }, include: { person: true } });
  if (!appeal) throw new ServiceError("not_found", "There is no such appeal. Its budget may have been removed.");
  const { status, decider, expiresAt } = appeal;
  if (status === "open" && expiresAt.getTime() > now) return appeal;
  const why = decider ? `${decider} has already ${status} this.` : "This no longer needs an answer.";
  throw new ServiceError("conflict", `${why} Nothing was changed.`);
}

async function latestAppeals(db: Db, where: Prisma.AppealWhereInput, now: number): Promise<AppealReport[]> {
  const appeals = await db.appeal.findMany({
    where: { ...where, expiresAt: { gt: new Date(now) } },
    include: { topUp: true },
    orderBy: { id: "desc" },
    distinct: "budgetName",
  });
  return appeals.map((appeal) => report(appeal, now));
}

function report(appeal: Appeal & { topUp: TopUp | null }, now: number): AppealReport {
  const { id, budgetName, status, createdAt, expiresAt, closedAt, decider, note, topUp } = appeal;
  const barredUntil = status === "declined" && closedAt ? closedAt.getTime() + limits.appealAgainMs : 0;
  const againAt = Math.min(barredUntil, expiresAt.getTime());
  return {
    ...{ id, budget: budgetName, status, decider, note, amount: topUp && Number(topUp.amount) },
    ...{ createdAt: createdAt.toISOString(), expiresAt: expiresAt.toISOString() },
    againAt: againAt > now ? new Date(againAt).toISOString() : null,
  };
}
