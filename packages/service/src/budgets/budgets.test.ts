import { expect, test } from "vitest";
import { saveAgent } from "../agents/operations";
import { spend } from "../ledger/fixture";
import { tally } from "../ledger/tally";
import { limits } from "../limits";
import { saveOrganisation } from "../organisation/operations";
import { team } from "../people/fixture";
import { listBudgetPeople, listBudgets } from "./list";
import { myBudgets } from "./mine";
import { removeBudget, saveBudget, startBudgets } from "./operations";

const weekly = { name: "Weekly", window: "week", usd: 100 };

async function office() {
  const installation = await team();
  const { service, ada, apply } = installation;
  service.now = () => Date.parse("2026-03-04T12:00Z");
  await apply("providers: [{ name: p, apiKey: k, models: [{ id: claude-sonnet-5-6 }, { id: unpriced }] }]");
  const bob = { service, person: await service.db.user.findUniqueOrThrow({ where: { email: "bob@example.com" } }) };
  const save = (entry) => saveBudget.call(ada, entry);
  return { ...installation, bob, save, listed: async () => (await listBudgets.call(ada)).items };
}

test("people see the budgets that cover them, with today's pace, and no others", async () => {
  const { ada, bob, save } = await office();
  await save({ ...weekly, group: "Support" });
  await save({ name: "own", eachUser: true, window: "5h", tokens: 0 });
  await spend(bob, { microUsd: 40e6, at: new Date("2026-03-02T12:00Z") });
  await spend(bob, { microUsd: 5e6 });

  const { items } = await myBudgets.call(bob);
  expect(items.find(({ name }) => name === "Weekly")).toMatchObject({
    ...{ scope: "Everyone in support together", limit: 100e6, spent: 45e6, left: 55e6 },
    ...{ endsAt: "2026-03-09T00:00:00.000Z", pace: { todayShare: 20e6, spentToday: 5e6, runsOutOn: null } },
  });
  expect((await myBudgets.call(ada)).items).toMatchObject([{ name: "own", limit: 0, left: 0, pace: null }]);
});

test("the pace of someone who began today goes by today alone", async () => {
  const { service, bob, save } = await office();
  await save(weekly);
  await spend(bob, { microUsd: 55e6 });
  const runsOutOn = async () => (await myBudgets.call(bob)).items[0].pace.runsOutOn;
  expect(await runsOutOn()).toBe("2026-03-05");

  await spend(bob, { microUsd: 1, at: new Date("2026-02-02T12:00Z") });
  await tally(service);
  expect(await runsOutOn()).toBeNull();
});

test("a stale edit and a second budget of one name are refused, and every change is audited", async () => {
  const { ada, save, audited, listed } = await office();
  await save(weekly);
  await expect(save({ ...weekly, name: "WEEKLY" })).rejects.toThrow('already a budget named "Weekly"');
  expect(await save({ ...weekly, group: undefined, baseVersion: 1 })).toEqual({ name: "Weekly", version: 1 });
  expect(await save({ ...weekly, name: "weekly", usd: 0, baseVersion: 1 })).toEqual({ name: "Weekly", version: 2 });
  await expect(save({ ...weekly, baseVersion: 1 })).rejects.toThrow("Someone changed");
  await expect(removeBudget.call(ada, { name: "Weekly", baseVersion: 1 })).rejects.toThrow("Someone changed");
  expect(await listed()).toMatchObject([{ usd: 0, standing: { limit: 0 }, warnings: [expect.stringMatching(/zero/)] }]);

  await removeBudget.call(ada, { name: "weekly" });
  await expect(save({ ...weekly, baseVersion: 2 })).rejects.toThrow("Someone removed");
  expect(await audited("budget.")).toMatchObject([
    { action: "budget.created" },
    { action: "budget.updated", before: { usd: 100 }, after: { usd: 0 } },
    { action: "budget.removed", actor: "ada@example.com" },
  ]);
});

test("a bad budget is refused by the name of what is wrong", async () => {
  const { save, listed } = await office();
  for (const [changes, cause] of [
    ...[-1, "5", "", null, Number.NaN, 1e9].map((usd) => [{ usd }, '"usd" must be a number of dollars from 0']),
    ...[1e-7, 1e-30, 5.0000004].map((usd) => [{ usd }, "six decimals"]),
    ...[-1, 1.5, 1e30].map((tokens) => [{ usd: undefined, tokens }, '"tokens" must be a whole number']),
    [{ usd: undefined }, "Give the budget an amount"],
    [{ tokens: 0 }, "make two budgets"],
    [{ window: "year" }, '"window" must be 5h, day, week or month'],
    [{ groups: ["support"] }, '"groups"'],
    [{ group: "" }, "A group's name"],
    [{ user: "bobb@example.com" }, 'Did you mean "bob@example.com"'],
    [{ cheaperModel: "p/absent" }, "not connected"],
    [{ cheaperModel: "p/unpriced" }, "has no price"],
    [{ cheaperModel: "demo/demo-script" }, "The demo's model"],
  ]) {
    const refusal = { code: "invalid_input", message: expect.stringContaining(cause) };
    await expect(save({ ...weekly, ...changes })).rejects.toMatchObject(refusal);
  }
  expect(await listed()).toEqual([]);
  await save({ ...weekly, usd: 0.1 + 0.2 });
  expect(await listed()).toMatchObject([{ standing: { limit: 300_000 } }]);
});

test("the number of budgets has a limit, at which they can still be changed", async () => {
  const { service, save } = await office();
  const names = Array.from({ length: limits.budgetsMax }, (_, index) => `b${index}`);
  await service.db.budget.createMany({ data: names.map((name) => ({ name, definition: { ...weekly, name } })) });
  await expect(save(weekly)).rejects.toThrow("at most 500 budgets");
  expect(await save({ ...weekly, name: "b0", usd: 1, baseVersion: 1 })).toMatchObject({ version: 2 });
});

test("a budget for each of 2,000 people lists the active ones, fullest first", async () => {
  const { service, ada, bob, save, listed } = await office();
  const data = Array.from({ length: 2_000 }, (_, n) => ({ email: `p${n}@example.com`, role: "member" }));
  await service.db.user.createMany({ data });
  await service.db.user.update({ where: { email: "p0@example.com" }, data: { deactivatedAt: new Date() } });
  await saveOrganisation.call(ada, { timeZone: "Europe/Berlin" });
  await save({ ...weekly, eachUser: true });
  await spend(bob, { microUsd: 80e6 });
  await spend(ada, { microUsd: 1e6 });

  const fullest = { email: "bob@example.com", spent: 80e6 };
  expect(await listed()).toMatchObject([{ standing: null, people: { count: 2_001, low: 1, fullest } }]);
  const people = (input) => listBudgetPeople.call(ada, { name: "weekly", limit: 1, ...input });
  const first = await people();
  expect(first.items).toMatchObject([fullest]);
  expect((await people({ cursor: first.nextCursor })).items).toMatchObject([{ email: "ada@example.com" }]);
  expect(await people({ search: "P1999" })).toMatchObject({ items: [{ spent: 0 }], nextCursor: null });
});

test("the list counts the runs that a budget holds up, and not those that have gone on", async () => {
  const { service, bob, save, listed } = await office();
  await save(weekly);
  const { id: agentId } = await service.db.agent.findFirstOrThrow();
  for (const [status, reason] of [
    ["paused", "budget"],
    ["waiting", "hold"],
    ["paused", "usd"],
    ["stopped", null],
  ]) {
    const { id: threadId } = await service.db.thread.create({ data: { agentId, ownerId: bob.person.id } });
    const run = await service.db.run.create({
      data: { threadId, personId: bob.person.id, ordinal: 1, status, reason },
    });
    await service.db.budgetWait.create({
      data: { runId: run.id, request: 1, budget: "Weekly", account: "everyone", intent: {} },
    });
  }
  expect(await listed()).toMatchObject([{ paused: 1, waiting: 1 }]);
});

test("a dollar budget names the models without a price that its people could use", async () => {
  const { ada, save, listed } = await office();
  await saveAgent.call(ada, { name: "local", model: "p/unpriced", groups: ["support"] });
  await save({ ...weekly, name: "a", user: "ada@example.com" });
  await save({ ...weekly, name: "b", user: "bob@example.com" });
  await save({ name: "c", window: "day", tokens: 1e6 });
  expect((await listed()).map(({ refusedModels }) => refusedModels)).toEqual([[], ["p/unpriced"], []]);
});

test("the proposed caps are taken whole or not at all, and never over budgets that exist", async () => {
  const { ada } = await office();
  const start = (budgets) => startBudgets.call(ada, { timeZone: "asia/tokyo", budgets });
  await expect(start([weekly, { ...weekly, name: "b", user: "no@example.com" }])).rejects.toThrow("not a user");
  await expect(start([{ ...weekly, eachuser: true }])).rejects.toThrow('"eachuser"');
  await expect(saveOrganisation.call(ada, { timezone: "Asia/Tokyo" })).rejects.toThrow('"timezone"');
  expect(await listBudgets.call(ada)).toMatchObject({ timeZone: "UTC", items: [] });
  await start([weekly]);
  await expect(start([{ ...weekly, usd: 1 }])).rejects.toMatchObject({ code: "conflict" });
  expect(await listBudgets.call(ada)).toMatchObject({ timeZone: "Asia/Tokyo", items: [{ usd: 100 }] });
});

test("a config file sets budgets and the calendar, and applying it again changes nothing", async () => {
  const { ada, apply } = await office();
  const file = `
organisation: { timeZone: Asia/Kolkata, workingDays: [Sun, mon, Tuesday, 3] }
users: [{ email: new@example.com }]
agents: [{ name: a, model: p/claude-sonnet-5-6, limits: { tokens: 1.5M } }]
budgets:
  - { name: a, eachUser: true, window: 5h, tokens: 5M }
  - { name: b, group: support, window: Week, usd: "$1,200.50", cheaperModel: p/claude-sonnet-5-6 }
  - { name: c, user: New@example.com, window: month, usd: 2.500 }`;
  const { changes, warnings } = await apply(file);
  expect(changes.slice(2)).toEqual(["create budget a", "create budget b", "create budget c", "update organisation"]);
  expect(warnings).toEqual([]);
  expect((await apply(file.replace("name: b", "name: B"))).changes).toEqual([]);
  expect(await listBudgets.call(ada)).toMatchObject({
    ...{ timeZone: "Asia/Kolkata", workingDays: [1, 2, 3, 7] },
    items: [{ tokens: 5e6 }, { usd: 1200.5 }, { usd: 2.5, standing: { scope: "new@example.com" } }],
  });
});

test("a config file's bad budget or calendar is refused with its line", async () => {
  const { apply } = await office();
  const budget = (line) => `budgets:\n  - name: b\n    window: day\n    ${line}`;
  const calendar = (line) => `\n\norganisation:\n  ${line}`;
  for (const [file, cause] of [
    ...["-1", "lots", "1,5", ".inf", "0x10", "1e9", "1e-999", '""'].map((usd) => [budget(`usd: ${usd}`), '"usd" must']),
    [budget("usd: 0.0000001"), "six decimals"],
    [budget("tokens: 500.000"), '"tokens" must'],
    [budget("group: #support\n    usd: 1"), '"group"|A group'],
    [budget("user: no@example.com\n    usd: 1"), "not a user"],
    ["\n\nbudgets:\n  - { name: b, window: day, usd: 1,5 }", "unknown key"],
    ["\n\nbudgets:\n  - { name: b, window: hour, usd: 1 }", '"window" must'],
    ["\nbudgets:\n  - { name: b, window: day, usd: 1 }\n  - { name: B, window: day, usd: 1 }", "twice"],
    ...["BST", "+02:00", "Mars/Olympus"].map((zone) => [calendar(`timeZone: ${zone}`), "IANA"]),
    [calendar("timeZone: Europe/Berln"), "Europe/Berlin"],
    [calendar("workingDays: []"), "at least one"],
    ...["[0]", "mon-fri"].map((days) => [calendar(`workingDays: ${days}`), "A working day must"]),
  ]) {
    await expect(apply(file)).rejects.toThrow(new RegExp(`^line 4: .*(${cause})`));
  }
});

test("apply warns of a budget that caps nobody, or lets nothing run", async () => {
  const { apply } = await office();
  await apply("agents: [{ name: a, model: p/claude-sonnet-5-6 }]");
  for (const [file, warning] of [
    ["budgets: [{ name: b, window: day, usd: 5, group: suport }]", /has no members.*"support"/],
    ["budgets: [{ name: b, window: day, tokens: 5000 }]", /runs of "a" at once.*about 11,000 tokens/],
    ["budgets: [{ name: b, window: day, usd: 0.01 }]", /runs of "a" at once.*about \$0.06/],
    ["agents: [{ name: a, model: p/unpriced }]", /"b" will pause runs of "a", because p\/unpriced has no price/],
    ["budgets: [{ name: b, window: day, usd: 5 }]", /p\/unpriced has no price/],
    ["agents: [{ name: a, model: p/claude-sonnet-5-6, limits: { tokens: 0 } }]", /Runs of "a" may pause at once/],
    ["agents: [{ name: a, model: p/claude-sonnet-5-6, limits: { usd: 0 } }]", /Runs of "a" may pause at once/],
  ]) {
    expect((await apply(file)).warnings).toEqual([expect.stringMatching(warning)]);
  }
});
