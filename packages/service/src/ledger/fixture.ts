import { randomUUID } from "node:crypto";
import { BudgetEntry } from "../budgets/schema";
import type { Prisma } from "../platform/generated/client";
import type { Caller } from "../platform/operation";
import type { Service } from "../platform/service";
import { accountsSql } from "./accounts";
import { tally } from "./tally";

/** For tests: stores a budget, or replaces the one of that name. */
export async function setBudget({ db }: Service, entry: object): Promise<void> {
  const definition = BudgetEntry.parse(entry);
  const { name } = definition;
  await db.budget.upsert({ where: { name }, create: { name, definition }, update: { definition } });
}

/** For tests: a charge that no run made, counted like any other. */
export async function spend({ service, person }: Caller, given: Partial<Prisma.ChargeCreateInput>): Promise<void> {
  const { runId, request } = await service.db.charge.create({
    data: {
      ...{ runId: randomUUID(), request: 1, threadId: randomUUID(), at: new Date(service.now()) },
      ...{ personId: person.id, groups: person.groups, agent: "helper", model: "mock/claude-sonnet-5-6" },
      price: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 },
      ...{ input: 0, cacheRead: 0, cacheWrite: 0, output: 0, microUsd: 0, savedMicroUsd: 0, estimated: false },
      ...given,
    },
  });
  await service.pool.query(
    `INSERT INTO holds (run_id, request, stage, thread_id, epoch, at, person_id, accounts, micro_usd, tokens)
     SELECT run_id, request, 'charged', thread_id, 0, at, person_id, ${accountsSql("person_id", "groups")}, micro_usd,
            input + cache_read + cache_write + output
     FROM charges WHERE (run_id, request) = ($1, $2)`,
    [runId, request],
  );
  await tally(service);
}
