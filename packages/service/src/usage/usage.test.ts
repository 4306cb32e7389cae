import { randomUUID } from "node:crypto";
import { parse } from "csv-parse/sync";
import fc from "fast-check";
import { DateTime } from "luxon";
import { expect, test } from "vitest";
import { spend } from "../ledger/fixture";
import { tally } from "../ledger/tally";
import { limits } from "../limits";
import { openWorld } from "../runs/fixture";
import { deleteThread, renameThread } from "../threads/operations";
import { exportCharges, exportUsageTable } from "./exports";
import { getUsage } from "./report";
import { listCostliestRuns } from "./runs";

async function openUsage() {
  const world = await openWorld();
  world.setTime("2026-03-18T12:00:00Z");
  return { ...world, admin: world.other };
}

const setZone = ({ db }, timeZone) =>
  db.organisation.upsert({ where: { id: 1 }, create: { timeZone, workingDays: [1] }, update: { timeZone } });

const ranking = ({ items }) => items.map(({ name, microUsd }) => [name, microUsd]);
const auditOf = ({ db }, action) => db.auditEntry.findMany({ where: { action }, orderBy: { id: "asc" } });

async function textOf({ text }) {
  let whole = "";
  for await (const chunk of text(new AbortController().signal)) whole += chunk;
  return whole;
}
const rowsOf = async (file) => parse(await textOf(await file), { columns: true, bom: true });

/** A charge as a commit leaves it: with its hold, and in no sum yet. */
async function chargeUntallied({ db }, given) {
  const blank = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, savedMicroUsd: 0, estimated: false };
  const { runId, request, threadId, at, personId, microUsd } = given;
  const hold = { runId, request, threadId, at, personId, microUsd, stage: "charged", epoch: 0, tokens: 0 };
  await db.$transaction([db.charge.create({ data: { ...blank, ...given } }), db.hold.create({ data: hold })]);
}

test("the sums equal the charges, whenever they are tallied and however the time zone changes", async () => {
  const { service, admin, owner } = await openUsage();
  // Clocks change in New York, Havana (at midnight), Europe, Lord Howe Island (by half an hour) and Santiago.
  const nights = ["2026-03-08", "2026-03-29", "2026-04-05", "2026-09-06", "2026-10-25", "2026-11-01"];
  const zones = ["UTC", "America/New_York", "America/Havana", "CET", "Australia/Lord_Howe", "America/Santiago"];
  const charge = fc.record({
    at: fc
      .tuple(fc.constantFrom(...nights), fc.integer({ min: -60, max: 70 }), fc.constantFrom(0, -1))
      .map(([night, halfHours, ms]) => new Date(Date.parse(night) + halfHours * 1_800_000 + ms)),
    run: fc.nat(3),
    groups: fc.subarray(["a", "b"]),
    model: fc.constantFrom("p/large", "p/small"),
    microUsd: fc.integer({ min: 1, max: 2e9 }),
  });
  const step = fc.oneof(
    { arbitrary: charge, weight: 8 },
    fc.constantFrom("tally", "read"),
    fc.constantFrom(...zones, "Asia/Katmandu").map((zone) => ({ zone })),
  );
  const runs = [owner, admin, owner, admin].map(({ person }) => ({ runId: randomUUID(), personId: person.id }));
  const year = { from: "2026-01-01", to: "2026-12-31" };
  const add = (sums, key, amount) => ({ ...sums, [key]: (sums[key] ?? 0) + amount });
  const sumBy = (charges, keysOf) =>
    charges.reduce((sums, each) => keysOf(each).reduce((all, key) => add(all, key, each.microUsd), sums), {});

  await fc.assert(
    fc.asyncProperty(
      fc.array(step, { minLength: 25, maxLength: 40 }),
      fc.constantFrom(...zones),
      async (steps, last) => {
        await service.pool.query("DELETE FROM charges; DELETE FROM usage_days; DELETE FROM usage_runs");
        const charges = [];
        for (const each of steps) {
          if (each === "tally") await tally(service);
          else if (each === "read") await getUsage.call(admin, {});
          else if (each.zone) await setZone(service, each.zone);
          else {
            const { run, ...rest } = each;
            charges.push({ ...rest, ...runs[run], threadId: runs[run].runId, request: charges.length + 1, agent: "x" });
            await chargeUntallied(service, charges.at(-1));
          }
        }
        await setZone(service, last);
        const report = await getUsage.call(admin, { ...year, by: "group", interval: "day" });
        const byDay = sumBy(charges, ({ at }) => [DateTime.fromJSDate(at, { zone: last }).toISODate()]);
        const days = report.periods.filter(({ total }) => total > 0);
        expect(Object.fromEntries(days.map(({ from, total }) => [from, total]))).toEqual(byDay);
        expect(Object.fromEntries(ranking(report))).toEqual(
          sumBy(charges, ({ groups }) => (groups.length > 0 ? groups : ["(No group)"])),
        );
        const { items } = await listCostliestRuns.call(admin, year);
        expect(Object.fromEntries(items.map((run) => [run.runId, run.microUsd]))).toEqual(
          sumBy(charges, ({ runId }) => [runId]),
        );
        for (const { from, total } of days.slice(0, 3)) {
          const rows = await rowsOf(exportCharges.call(admin, { from, to: from }));
          expect(
            sumBy(
              rows.map((row) => ({ ...row, microUsd: Math.round(row.usd * 1e6) })),
              ({ day }) => [day],
            ),
          ).toEqual({
            [from]: total,
          });
        }
      },
    ),
    { seed: 5, numRuns: 12 },
  );
});

test("charges that arrive while the days are being cut anew are counted once", async () => {
  const { service, admin, owner } = await openUsage();
  const given = { runId: randomUUID(), threadId: randomUUID(), personId: owner.person.id, agent: "x", model: "p/m" };
  let request = 0;
  for (const zone of ["Asia/Tokyo", "America/Lima", "Europe/Oslo"]) {
    await setZone(service, zone);
    let isCut = false;
    const reading = getUsage.call(admin, {}).finally(() => (isCut = true));
    while (!isCut)
      await chargeUntallied(service, { ...given, request: ++request, at: new Date(service.now()), microUsd: 1 });
    await reading;
    expect((await getUsage.call(admin, {})).totals.microUsd).toBe(request);
  }
});

test("totals, the table and the chart tell the same story, with nothing as zero", async () => {
  const { admin, owner } = await openUsage();
  const at = new Date("2026-03-16T09:00:00Z");
  await spend(owner, { at, microUsd: 700, input: 10, cacheRead: 1_000, cacheWrite: 5, output: 20, savedMicroUsd: 90 });
  await spend(admin, { microUsd: 300, output: 1, estimated: true, savedMicroUsd: -100 });
  await spend(admin, { model: "local/free", price: undefined, input: 5_000 });
  await spend(admin, { at: new Date("2026-03-15T23:59:59.999Z"), microUsd: 9_000 });

  const report = await getUsage.call(admin, { range: "week", by: "person" });
  expect(report.totals).toEqual({
    ...{ requests: 3, microUsd: 1_000, tokens: 6_036, cachedTokens: 1_000, outputTokens: 21, savedMicroUsd: -10 },
    ...{ estimatedRequests: 1, estimatedMicroUsd: 300, unpricedRequests: 1 },
  });
  expect(report.series).toEqual(["owner@example.com", "other@example.com"]);
  expect(report.periods.map(({ from, total, amounts }) => [from, total, amounts])).toEqual([
    ["2026-03-16", 700, [700, 0]],
    ["2026-03-17", 0, [0, 0]],
    ["2026-03-18", 300, [0, 300]],
  ]);
  const inTokens = await getUsage.call(admin, { from: "2026-03-11", unit: "tokens", interval: "week", limit: 1 });
  expect(inTokens).toMatchObject({ count: 2, series: ["local/free"] });
  expect(inTokens.periods).toEqual([
    { from: "2026-03-11", to: "2026-03-15", total: 0, amounts: [0] },
    { from: "2026-03-16", to: "2026-03-18", total: 6_036, amounts: [5_000] },
  ]);
});

test("a person counts in each of their groups and once in the total, and filters narrow each other", async () => {
  const { admin, owner, newcomer } = await openUsage();
  const both = await newcomer("both", { groups: ["sales", "support"] });
  await spend(both, { microUsd: 50 });
  await spend(both, { microUsd: 20, groups: ["sales"], agent: "writer" });
  await spend(owner, { microUsd: 1 });
  const report = await getUsage.call(admin, { by: "group" });
  expect([report.totals.microUsd, ranking(report).join(" ")]).toEqual([71, "sales,70 support,50 (No group),1"]);

  expect(report.periods.at(-1)).toMatchObject({ total: 71, amounts: [70, 50, 1] });

  for (const [filter, costs] of [
    [{ group: " Sales" }, [50, 20]],
    [{ group: "(No group)" }, [1]],
    [{ person: "BOTH@example.com", agent: "helper" }, [50]],
    [{ model: "mock/claude-sonnet-5-6", group: "support" }, [50]],
    [{ person: "nobody@example.com" }, []],
    [{ agent: "' OR true --\0" }, []],
  ]) {
    expect((await listCostliestRuns.call(admin, filter)).items.map((run) => run.microUsd)).toEqual(costs);
    expect((await getUsage.call(admin, filter)).totals.microUsd).toBe(costs.reduce((a, b) => a + b, 0));
    expect(await rowsOf(exportCharges.call(admin, filter))).toHaveLength(costs.length);
  }
});

test("someone in as many groups as there can be is tallied like anyone else", async () => {
  const { admin, owner } = await openUsage();
  await spend(owner, { microUsd: 5, groups: Array.from({ length: limits.listItemsMax }, () => randomUUID()) });
  expect(await getUsage.call(admin, { by: "group" })).toMatchObject({ count: 1_000, totals: { microUsd: 5 } });
});

test("a member sees only their own, and a reviewer everyone's", async () => {
  const { admin, owner, newcomer } = await openUsage();
  await spend(owner, { microUsd: 1, groups: ["team"] });
  await spend(admin, { microUsd: 10, groups: ["team"] });
  for (const [caller, count] of [
    [owner, 1],
    [await newcomer("rev", { role: "reviewer" }), 2],
  ]) {
    const filter = { group: "team", by: "person" };
    expect((await getUsage.call(caller, filter)).totals.requests).toBe(count);
    expect((await listCostliestRuns.call(caller, filter)).items).toHaveLength(count);
    expect(await rowsOf(exportCharges.call(caller, filter))).toHaveLength(count);
    expect(await rowsOf(exportUsageTable.call(caller, filter))).toHaveLength(count);
  }
  for (const operation of [getUsage, listCostliestRuns, exportCharges, exportUsageTable]) {
    await expect(operation.call(owner, { person: admin.person.email })).rejects.toMatchObject({ code: "forbidden" });
  }
});

test("ranges go by the organisation's calendar, and a bad one is refused by name", async () => {
  const { service, admin, setTime } = await openUsage();
  await setZone(service, "Pacific/Auckland");
  setTime("2026-02-28T12:00:00Z");
  const daysOf = async (range) => getUsage.call(admin, { range }).then((r) => `${r.from} ${r.to} ${r.interval}`);
  expect(await Promise.all(["today", "7d", "week", "month", "last-month", undefined].map(daysOf))).toEqual([
    "2026-03-01 2026-03-01 day",
    "2026-02-23 2026-03-01 day",
    "2026-02-23 2026-03-01 day",
    "2026-03-01 2026-03-01 day",
    "2026-02-01 2026-02-28 day",
    "2026-01-31 2026-03-01 day",
  ]);
  expect((await getUsage.call(admin, { from: "2024-01-15" })).periods[0]).toMatchObject({ to: "2024-01-31" });
  for (const [input, message] of [
    [{ range: "ever" }, /"range" must be one of/],
    [{ from: "2026-02-30" }, /"from" must be a date/],
    [{ from: "2026-01-01", to: "0000-01-01" }, /"to" must be a date in the years 2000 to 2099/],
    [{ from: "2026-01-02", to: "2026-01-01" }, /is after the last/],
    [{ from: "2020-01-01" }, /at most 1,100 days/],
    [{ to: "2026-01-01" }, /first day too/],
    [{ range: "7d", from: "2026-01-01" }, /not both/],
    [{ by: "thread" }, /"by" must be/],
    [{ agent: "x".repeat(401) }, /"agent" must be a name of 1 to 400/],
  ]) {
    await expect(getUsage.call(admin, input)).rejects.toThrow(message);
  }
});

test("a run keeps its cost when its thread goes, and its title is for those who may read it", async () => {
  const { service, admin, owner, threadId, newcomer } = await openUsage();
  await renameThread.call(owner, { threadId, title: "Payroll" });
  const [runId, guest] = [randomUUID(), await newcomer("guest")];
  await spend(owner, { runId, threadId, microUsd: 5, at: new Date("2026-03-17T23:00:00Z") });
  await spend(owner, { runId, threadId, request: 2, microUsd: 7, model: "mock/a-cheaper-one", estimated: true });
  await spend(guest, { threadId, microUsd: 1 });
  const costliest = async (caller) => (await listCostliestRuns.call(caller, { range: "today" })).items[0];

  expect(await costliest(owner)).toMatchObject({
    ...{ runId, microUsd: 12, requests: 2, estimated: true, thread: { id: threadId, title: "Payroll" } },
    ...{ startedAt: "2026-03-17T23:00:00.000Z", models: ["mock/a-cheaper-one", "mock/claude-sonnet-5-6"] },
  });
  expect(await costliest(guest)).toMatchObject({ microUsd: 1, thread: null });
  expect(await auditOf(service, "thread.listed")).toEqual([]);
  expect([await costliest(admin), await costliest(admin)]).toMatchObject(
    Array(2).fill({ thread: { title: "Payroll" } }),
  );
  expect(await auditOf(service, "thread.listed")).toMatchObject([{ actor: admin.person.email }]);

  await deleteThread.call(owner, { threadId });
  expect(await costliest(admin)).toMatchObject({ runId, microUsd: 12, thread: null });
});

test("an export holds exact dollars and the rates that applied, keeps names as text, and is audited", async () => {
  const { service, admin, newcomer } = await openUsage();
  const sly = await newcomer("+sly", { groups: ["@all"] });
  const rates = { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 };
  const price = { ...rates, longPrompt: { ...rates, input: 4, aboveTokens: 100 } };
  const names = { agent: '=SUM("a";1)', model: "-p/m" };
  await spend(sly, { ...names, price, input: 101, microUsd: 123_456_789_012, savedMicroUsd: -1, estimated: true });
  await spend(admin, { price: undefined, at: new Date(service.now() + 1) });

  expect(await rowsOf(exportCharges.call(admin, {}))).toMatchObject([
    {
      ...{ person: "'+sly@example.com", groups: "'@all", agent: `'=SUM("a";1)`, model: "'-p/m", input_price: "4" },
      ...{ usd: "123456.789012", saved_usd: "-0.000001", estimated: "true", at: "2026-03-18T12:00:00.000Z" },
    },
    { usd: "0", estimated: "false", input_price: "" },
  ]);
  expect(await rowsOf(exportUsageTable.call(sly, { by: "agent", range: "today" }))).toMatchObject([
    { agent: `'=SUM("a";1)`, usd: "123456.789012", saved_usd: "-0.000001", estimated_requests: "1" },
  ]);
  expect(await auditOf(service, "usage.exported")).toMatchObject([
    { actor: admin.person.email, subject: "charges", after: { from: "2026-02-17", to: "2026-03-18" } },
    { actor: sly.person.email, subject: "usage by agent", after: { person: sly.person.email } },
  ]);
});

async function fill({ pool }, personId, count) {
  await pool.query(
    `INSERT INTO charges (run_id, request, thread_id, at, person_id, groups, agent, model, input, cache_read,
                          cache_write, output, micro_usd, saved_micro_usd, estimated)
     SELECT md5((n % 7)::text)::uuid, n, $1, timestamptz '2026-03-18T00:00Z' + n % 2 * interval '1 ms', $1, '{}', 'x',
            'p/m', 0, 0, 0, 0, 1, 0, false
     FROM generate_series(1, ${count}) AS n`,
    [personId],
  );
}

test("a long export has every charge once, also where many share one moment", async () => {
  const { service, admin } = await openUsage();
  const count = limits.chargesPerRead * 3;
  await fill(service, admin.person.id, count);
  const requests = (await rowsOf(exportCharges.call(admin, {}))).map(({ request }) => request);
  expect([requests.length, new Set(requests).size]).toEqual([count, count]);
});

test("an export of everyone's charges breaks off when its reader may no longer see them", async () => {
  const { service, admin } = await openUsage();
  await fill(service, admin.person.id, 1);
  const again = async () => ({ service, person: { ...admin.person, role: "member" } });
  await expect(textOf(await exportCharges.call({ ...admin, again }, {}))).rejects.toMatchObject({ code: "forbidden" });
});
