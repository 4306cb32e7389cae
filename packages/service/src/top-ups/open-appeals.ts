import { z } from "zod";
import { audit } from "../audit/record";
import { allBudgets } from "../budgets/lookup";
import { describeMeters } from "../budgets/standing";
import { meterKey, metersOf } from "../ledger/accounts";
import { limits } from "../limits";
import { currentOrganisation } from "../organisation/lookup";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";
import { type AppealOfPerson, isOpenAt } from "./appeals";
import { type Gauge, hasEased, isOutdated, Mark, readGauges } from "./gauges";
import { OpenAppeal } from "./schema";
import { suggestedFor } from "./suggest";

interface Gauged {
  appeal: AppealOfPerson;
  /** Missing when its person no longer spends from that account of the budget. */
  gauge: Gauge | undefined;
}

export const countAppeals = operation({
  access: "admin",
  input: z.void(),
  run: ({ service }): Promise<number> => service.db.appeal.count({ where: isOpenAt(service.now()) }),
});

/** Those that wait for an answer, oldest first. */
export const listAppeals = operation({
  access: "admin",
  input: z.void(),
  output: z.object({ items: z.array(OpenAppeal), total: z.number() }),
  async run({ service }): Promise<{ items: OpenAppeal[]; total: number }> {
    const open = (await readOpenAppeals(service)).flatMap(({ appeal, gauge }) =>
      gauge && !endOf({ appeal, gauge }, service.now()) ? [{ appeal, gauge }] : [],
    );
    const listed = open.slice(0, limits.pageItemsMax);
    const meters = listed.map(({ gauge }) => gauge);
    const standings = await describeMeters(service, meters, await currentOrganisation(service.db));
    const items = listed.flatMap(({ appeal: { id, person, createdAt }, gauge }, index) => {
      const standing = standings[index];
      const pausedRuns = gauge.paused.filter(({ personId }) => personId === person.id).length;
      const asked = { id, requester: person.email, createdAt: createdAt.toISOString() };
      return standing ? [{ ...asked, standing, pausedRuns, suggested: suggestedFor(gauge) }] : [];
    });
    return { items, total: open.length };
  },
});

/** Closes the appeals that no longer need an answer. */
export async function closeAppeals(service: Service): Promise<void> {
  for (const gauged of await readOpenAppeals(service)) {
    const status = endOf(gauged, service.now());
    if (!status) continue;
    const { id, budgetName, person } = gauged.appeal;
    await service.db.$transaction(async (tx) => {
      const data = { status, closedAt: new Date(service.now()) };
      const { count } = await tx.appeal.updateMany({ where: { id, status: "open" }, data });
      const after = { appealId: id, requester: person.email, status };
      if (count === 1) await audit(tx, "system", { action: "appeal.closed", subject: budgetName, after });
    });
  }
}

function endOf({ appeal, gauge }: Gauged, now: number): "lapsed" | "moot" | null {
  if (appeal.expiresAt.getTime() <= now) return "lapsed";
  if (!gauge) return "moot";
  if (gauge.paused.some(({ personId }) => personId === appeal.personId)) return null;
  const mark = Mark.parse(appeal.mark);
  const hasRoom = gauge.limit > mark.limit || hasEased(mark, gauge, limits.budgetWarnShare);
  return hasRoom || isOutdated(mark, gauge) ? "moot" : null;
}

async function readOpenAppeals(service: Service): Promise<Gauged[]> {
  const { db } = service;
  const appeals = await db.appeal.findMany({
    where: { status: "open" },
    include: { person: true },
    orderBy: { id: "asc" },
  });
  if (appeals.length === 0) return [];
  const budgets = await allBudgets(db);
  const meters = appeals.map(({ budgetName, account, person }) =>
    metersOf(person.deactivatedAt ? [] : budgets, person).find(
      (meter) => meter.budget.name === budgetName && meter.account === account,
    ),
  );
  const gauges = await readGauges(
    service,
    meters.flatMap((meter) => meter ?? []),
  );
  const byKey = new Map(gauges.map((gauge) => [meterKey(gauge), gauge]));
  return appeals.map((appeal, index) => ({ appeal, gauge: meters[index] && byKey.get(meterKey(meters[index])) }));
}
