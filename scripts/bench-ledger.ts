// Times a hold and the Usage queries over 1,000,000 charges, on a Postgres of its own. An argument multiplies those.
// Fails if one misses its target.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import {
  applyConfig,
  type Caller,
  exportCharges,
  exportUsageTable,
  getUsage,
  listBudgets,
  listCostliestRuns,
  myBudgets,
  type Service,
} from "@roundtrip/service";
import { chargeSql } from "../packages/service/src/ledger/entries";
import { ledgerBudget } from "../packages/service/src/ledger/port";
import { tally } from "../packages/service/src/ledger/tally";
import { withTemporaryService } from "./database/temporary-service";
import { addSampleCharges, sampleGroups, tallySampleCharges } from "./sample-charges";
import { scaleArgument } from "./scale";

const scale = scaleArgument();
const chargeCount = 1_000_000 * scale;
const [peopleCount, holdCount, openCount, lineLength, queryCount] = [500, 2_000, 100, 200, 5];
const [holdTargetMs, queryTargetMs] = [5, 300 * scale];

/** Late in a month and in a week, when the windows hold the most. */
const now = new Date("2026-07-31T15:30:00Z");

const groupsOf = (n: number): string[] => sampleGroups.filter((_, index) => index === n % 13 || index === n % 31);
const users = Array.from({ length: peopleCount }, (_, n) => ({ email: `p${n}@example.com`, groups: groupsOf(n) }));
const config = {
  organisation: { timeZone: "Europe/Berlin" },
  users,
  budgets: [
    { name: "each-5h", eachUser: true, window: "5h", usd: 1e6 },
    { name: "each-month", eachUser: true, window: "month", tokens: 1e13 },
    { name: "all-day", window: "day", usd: 1e7 },
    { name: "all-month", window: "month", usd: 1e7 },
    ...sampleGroups.map((group) => ({ name: group, group, window: "week", usd: 1e7 })),
  ],
};

const need = {
  inputTokens: 20_000,
  maxTokens: 16_000,
  price: { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 },
};

async function timed(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

function report(what: string, timesMs: number[], targetMs = Number.POSITIVE_INFINITY): void {
  const sorted = timesMs.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN;
  const tail = sorted.length >= 100 ? `p99 ${at(0.99).toFixed(1)}` : `slowest ${at(1).toFixed(1)}`;
  const isMissed = at(0.5) >= targetMs;
  if (isMissed) process.exitCode = 1;
  console.log(`${what}: median ${at(0.5).toFixed(1)} ms, ${tail} ms${isMissed ? `, OVER ${targetMs} ms` : ""}`);
}

async function record({ pool }: Service): Promise<void> {
  const monthStart = new Date("2026-07-01T00:00:00Z");
  await addSampleCharges(pool, { count: chargeCount * 0.1, from: new Date("2026-05-05T00:00:00Z"), to: monthStart });
  await addSampleCharges(pool, { count: chargeCount * 0.9, from: monthStart, to: now });
  await tallySampleCharges(pool);
  await pool.query(`
    INSERT INTO threads (id, owner_id, agent_id) SELECT id, id, (SELECT id FROM agents LIMIT 1) FROM users;
    INSERT INTO journals (thread_id) SELECT id FROM threads`);
  await pool.query("VACUUM ANALYZE");
}

async function measureQueries(service: Service): Promise<void> {
  const [busiest] = await service.db.usageDay.findMany({ orderBy: { requests: "desc" }, take: 1 });
  const person = await service.db.user.findUniqueOrThrow({ where: { id: busiest?.personId } });
  const admin: Caller = { service, person: { ...person, role: "admin" } };
  const all = { range: "90d" };

  const cutMs = await timed(() => getUsage.call(admin, all));
  console.log(`cutting the days anew, once after a change of time zone: ${Math.round(cutMs)} ms`);
  await service.pool.query("VACUUM ANALYZE usage_days");
  assert.equal((await getUsage.call(admin, all)).totals.requests, chargeCount);
  console.log(`  ${await service.db.usageDay.count()} sums by day, ${await service.db.usageRun.count()} by run`);

  const queries: [string, () => Promise<unknown>][] = [];
  for (const by of ["person", "group", "agent", "model"]) {
    queries.push([`all charges by ${by}`, () => getUsage.call(admin, { ...all, by, limit: 1_000 })]);
  }
  queries.push(
    ["the year by person, in tokens", () => getUsage.call(admin, { range: "year", by: "person", unit: "tokens" })],
    ["one group by person", () => getUsage.call(admin, { ...all, by: "person", group: "support" })],
    ["a member's own", () => getUsage.call({ service, person }, all)],
    ["the costliest runs", () => listCostliestRuns.call(admin, all)],
    ["the costliest runs of one group", () => listCostliestRuns.call(admin, { ...all, group: "support" })],
    ["a member's costliest runs", () => listCostliestRuns.call({ service, person }, all)],
    ["a member's budgets", () => myBudgets.call({ service, person }, undefined)],
    ["all budgets", () => listBudgets.call(admin, undefined)],
    ["exporting the table", () => exportUsageTable.call(admin, { ...all, by: "person" })],
  );
  for (const [what, query] of queries) {
    const timesMs = [];
    while (timesMs.length < queryCount) timesMs.push(await timed(query));
    report(what, timesMs, queryTargetMs);
  }

  let bytes = 0;
  const { text } = await exportCharges.call(admin, all);
  const exportMs = await timed(async () => {
    for await (const chunk of text(new AbortController().signal)) bytes += chunk.length;
  });
  console.log(`exporting every charge: ${Math.round(bytes / 1e6)} MB in ${Math.round(exportMs / 1e3)} s`);
}

/** Reads the person's six budgets, as a worker does to plan a request, and then holds the request against them. */
async function timeHold(
  service: Service,
  personId: string,
  runId: string,
): Promise<{ holdMs: number; bothMs: number }> {
  const budget = ledgerBudget(service, { personId, provider: "anthropic", lease: { threadId: personId, epoch: 0 } });
  const request = { runId, request: 1 };
  const startedAt = performance.now();
  const caps = await budget.caps(request);
  const holdMs = await timed(async () => assert(await budget.hold(request, need, caps)));
  return { holdMs, bothMs: performance.now() - startedAt };
}

/** Each hold stays open until `openCount` more have been taken, and is then charged. */
async function measureHolds(service: Service, what: string, { atOnce = 1, targetMs = Infinity }): Promise<void> {
  const people = (await service.db.user.findMany()).filter(({ groups }) => groups.length === 2);
  const chargesBefore = await service.db.charge.count();
  const runIds = Array.from({ length: holdCount }, () => randomUUID());
  const times: { holdMs: number; bothMs: number }[] = [];
  const turns = runIds.entries();
  async function takeTurns(): Promise<void> {
    for (const [n, runId] of turns) {
      times.push(await timeHold(service, String(people[n % people.length]?.id), runId));
      await sendAndCharge(service, runId, runIds[n - openCount]);
      if (n % openCount === 0) await tally(service);
    }
  }
  const allMs = await timed(() => Promise.all(Array.from({ length: atOnce }, takeTurns)));
  assert.equal(await service.db.charge.count(), chargesBefore + holdCount - openCount);
  await service.db.hold.deleteMany({ where: { stage: "sent" } });
  const [holdsMs, bothMs] = [times.map(({ holdMs }) => holdMs), times.map(({ bothMs }) => bothMs)];
  report(`a hold ${what}`, holdsMs, targetMs);
  report("  with the reading that plans it", bothMs);
  console.log(`  ${Math.round((holdCount / allMs) * 1e3)} requests a second held, charged and tallied`);
}

/** Runs that wait in the line for the budget that everyone shares. */
async function addLine({ pool }: Service): Promise<void> {
  await pool.query(
    `WITH waiting AS (
       INSERT INTO runs (id, thread_id, person_id, ordinal, status, reason)
       SELECT gen_random_uuid(), id, id, 1, 'waiting', 'hold' FROM users LIMIT $1 RETURNING id)
     INSERT INTO budget_waits (run_id, request, budget, account, "least", most, intent)
     SELECT id, 1, 'all-day', 'everyone', 90000, 210000, '{}' FROM waiting`,
    [lineLength],
  );
  await pool.query("ANALYZE runs, budget_waits");
}

async function sendAndCharge({ pool }: Service, sent: string, answered: string | undefined): Promise<void> {
  await pool.query(
    `WITH sent AS (UPDATE holds SET stage = 'sent', agent = 'support', model = 'anthropic/claude-sonnet-5-6' WHERE run_id = $1),
     outcome AS (
       SELECT $2::uuid AS run_id, 1 AS request, 20000 AS input, 0 AS cache_read, 0 AS cache_write, 500 AS output,
              45000 AS micro_usd, 0 AS saved_micro_usd, false AS estimated
     ), ${chargeSql("outcome")} SELECT`,
    [sent, answered],
  );
}

await withTemporaryService(async (service) => {
  service.now = () => now.getTime();
  await applyConfig(service, Buffer.from(JSON.stringify(config)), { env: {} });
  const recordMs = await timed(() => record(service));
  console.log(`recorded ${chargeCount} charges by ${peopleCount} people in ${Math.round(recordMs / 1e3)} s`);
  await measureQueries(service);
  await measureHolds(service, `against 6 budgets, beside ${openCount} open ones`, { targetMs: holdTargetMs });
  await measureHolds(service, "with 8 at once", { atOnce: 8 });
  await addLine(service);
  await measureHolds(service, `behind ${lineLength} waiting runs`, {});
});
