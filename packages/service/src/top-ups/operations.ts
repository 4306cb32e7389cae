import { amountInWords } from "@roundtrip/harness";
import { z } from "zod";
import { audit } from "../audit/record";
import { requireBudget } from "../budgets/lookup";
import { amountOf, unitOf } from "../budgets/schema";
import { describeMeters } from "../budgets/standing";
import { type Meter, sharedMeterOf } from "../ledger/accounts";
import { limits } from "../limits";
import { announceBudget } from "../notifications/budget-topic";
import { currentOrganisation } from "../organisation/lookup";
import { ServiceError } from "../platform/errors";
import type { TopUp } from "../platform/generated/client";
import { operation } from "../platform/operation";
import type { Db } from "../platform/service";
import { findOpenAppeal, isOpenAt } from "./appeals";
import { factsOf, type Gauge, holderOf, lockBudget, meterFor, readGauge } from "./gauges";
import { revoke, shown } from "./revoke";
import { Grant, MeterRef, TopUpReport, TopUps } from "./schema";
import { neededFor, suggestedFor } from "./suggest";

/** The top-ups in force in one account of a budget, and what to choose the next by. */
export const listTopUps = operation({
  access: "admin",
  input: MeterRef,
  output: TopUps,
  async run({ service }, ref): Promise<TopUps> {
    const { db } = service;
    const gauge = await readGauge(service, await findMeter(db, ref));
    const [standing] = await describeMeters(service, [gauge], await currentOrganisation(db));
    if (!standing) throw new Error("A meter gave no reading.");
    return {
      ...{ standing, user: await holderOf(db, gauge.account), pausedRuns: gauge.paused.length },
      ...{ needed: neededFor(gauge), suggested: suggestedFor(gauge) },
      items: (await inForce(db, gauge, service.now())).map(report),
    };
  },
});

/** Raises one account's limit until its window ends. That answers every open appeal for the account. */
export const grantTopUp = operation({
  access: "admin",
  input: Grant,
  output: TopUpReport,
  async run({ service, person }, grant): Promise<TopUpReport> {
    const appeal = grant.appealId ? await findOpenAppeal(service.db, grant.appealId, service.now()) : null;
    const gauge = await readGauge(
      service,
      await findMeter(service.db, { ...grant, user: grant.user ?? appeal?.personId }),
    );
    const { budget, account, unit } = gauge;
    if (appeal && (appeal.budgetName !== budget.name || appeal.account !== account)) {
      throw new ServiceError("invalid_input", "That appeal is about another budget, or another account in it.");
    }
    const amount = amountIn(grant, gauge);

    return service.db.$transaction(async (tx) => {
      await lockBudget(tx, budget);
      const now = service.now();
      if (appeal) await findOpenAppeal(tx, appeal.id, now);
      const limit = checkedLimit(gauge, await inForce(tx, gauge, now), grant) + amount;
      const span = { grantedAt: new Date(now), expiresAt: new Date(gauge.endsAt) };
      const topUp = await tx.topUp.create({
        data: { budgetName: budget.name, account, unit, amount, grantedBy: person.email, ...span },
      });
      const requesters = await answerAppeals(tx, { ...gauge, limit }, topUp);
      const after = { ...(await shown(tx, topUp)), ...(requesters.length > 0 && { requesters }) };
      await audit(tx, person, { action: "top_up.granted", subject: budget.name, after });
      return report(topUp);
    });
  },
});

/** What has been spent of it stays spent. */
export const revokeTopUp = operation({
  access: "admin",
  input: z.object({ topUpId: z.guid("There is no such top-up.") }),
  run: ({ service, person }, { topUpId }): Promise<void> =>
    service.db.$transaction(async (tx) => {
      if ((await revoke(tx, person, { id: topUpId }, service.now())) === 0) {
        throw new ServiceError("not_found", "There is no such top-up. It may have run out, or been taken back.");
      }
    }),
});

async function findMeter(db: Db, ref: MeterRef): Promise<Meter> {
  const { definition: budget } = await requireBudget(db, ref.budget);
  const user = ref.user ?? budget.user;
  if (!user) {
    const shared = sharedMeterOf(budget);
    if (shared) return shared;
    throw new ServiceError("invalid_input", `Each person has "${budget.name}" to themselves. Name one as "user".`);
  }
  const person = await db.user.findUnique({ where: user.includes("@") ? { email: user } : { id: user } });
  if (!person) throw new ServiceError("not_found", `There is no person ${user}.`);
  return meterFor(budget, person);
}

function amountIn(grant: Grant, { budget, unit }: Gauge): number {
  if (grant[unit] !== undefined && grant[unit === "usd" ? "tokens" : "usd"] === undefined) return amountOf(grant);
  const counted = unit === "usd" ? "dollars" : "tokens";
  throw new ServiceError("invalid_input", `"${budget.name}" counts ${counted}. Give the amount as "${unit}" alone.`);
}

function inForce(db: Db, { budget, account }: Meter, now: number): Promise<TopUp[]> {
  const where = { budgetName: budget.name, account, unit: unitOf(budget), expiresAt: { gt: new Date(now) } };
  return db.topUp.findMany({ where, orderBy: { id: "asc" } });
}

/** The limit before this top-up, if there may be one. */
function checkedLimit({ budget, unit }: Gauge, topUps: TopUp[], { baseLimit }: Grant): number {
  const limit = topUps.reduce((sum, { amount }) => sum + Number(amount), amountOf(budget));
  if (baseLimit !== undefined && baseLimit !== limit) {
    const changed = `The limit has meanwhile become ${amountInWords(limit, unit)}`;
    throw new ServiceError("conflict", `${changed}, so nothing was added. Top up again if more is needed.`);
  }
  if (topUps.length >= limits.topUpsMax) {
    throw new ServiceError(
      "conflict",
      `At most ${limits.topUpsMax} top-ups can be in force. Raise the budget instead.`,
    );
  }
  return limit;
}

/** Returns who had asked. */
async function answerAppeals(tx: Db, gauge: Gauge, topUp: TopUp): Promise<string[]> {
  const { id: topUpId, budgetName, account, grantedAt, grantedBy: decider } = topUp;
  const appeals = await tx.appeal.updateManyAndReturn({
    where: { budgetName, account, ...isOpenAt(grantedAt.getTime()) },
    data: { status: "granted", closedAt: grantedAt, decider, topUpId },
    include: { person: { select: { email: true } } },
  });
  const facts = await factsOf(tx, gauge);
  for (const { id, person } of appeals) {
    const appeal = { id, requester: person.email, decider, amount: Number(topUp.amount), note: null };
    await announceBudget(tx, "appeal.granted", { ...facts, appeal });
  }
  return appeals.map(({ person }) => person.email);
}

function report({ id, amount, grantedBy, grantedAt, expiresAt }: TopUp): TopUpReport {
  return {
    id,
    amount: Number(amount),
    grantedBy,
    grantedAt: grantedAt.toISOString(),
    expiresAt: expiresAt.toISOString(),
  };
}
