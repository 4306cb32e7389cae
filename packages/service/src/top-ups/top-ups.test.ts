import { says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { saveBudget } from "../budgets/operations";
import { spend } from "../ledger/fixture";
import { openLedger } from "../ledger/world-fixture";
import { limits } from "../limits";
import { declineAppeal, makeAppeal, myAppeals } from "./appeals";
import { closeAppeals, countAppeals, listAppeals } from "./open-appeals";
import { grantTopUp, listTopUps, revokeTopUp } from "./operations";

const cap = { budget: "cap" };
const ofOwner = { ...cap, user: "owner@example.com" };
const daily = { eachUser: true, window: "day", usd: 1 };
const noon = Date.parse("2027-03-02T12:00Z");

async function open(budget = daily) {
  const world = await openLedger(budget);
  world.setTime(noon);
  return {
    ...world,
    ask: (caller = world.owner) => makeAppeal.call(caller, cap),
    grant: (input) => grantTopUp.call(world.other, { ...cap, ...input }),
    latest: async (caller = world.owner) => (await myAppeals.call(caller)).items[0],
    async statuses() {
      await closeAppeals(world.service);
      return (await world.service.db.appeal.findMany({ orderBy: { id: "asc" } })).map(({ status }) => status);
    },
    audited: () => world.service.db.auditEntry.findMany({ where: { subject: "cap" }, orderBy: { id: "asc" } }),
  };
}

test("a paused run finishes by itself once its person has asked and an admin has granted the suggested amount", async () => {
  const world = await open({ ...daily, usd: 0.01 });
  world.mock.script(says("Done."));
  await world.startWorker();
  const runId = await world.start();
  await world.reaches(runId, "paused");
  await world.ask();

  const [appeal] = (await listAppeals.call(world.other)).items;
  expect(appeal).toMatchObject({ requester: "owner@example.com", pausedRuns: 1, standing: { limit: 10_000 } });
  await world.grant({ appealId: appeal.id, usd: appeal.suggested / 1e6 });
  await world.reaches(runId, "done");
  expect(await world.latest()).toMatchObject({
    status: "granted",
    decider: "other@example.com",
    amount: appeal.suggested,
  });
  expect(await world.audited()).toMatchObject([
    { action: "appeal.made", actor: "owner@example.com" },
    { action: "top_up.granted", actor: "other@example.com", after: { for: "owner@example.com" } },
  ]);
});

test("what is said to be needed is enough, and an appeal stays open while a raised cap is still too low", async () => {
  const world = await open({ ...daily, usd: 0 });
  world.mock.script(says("Done."));
  await world.startWorker();
  const runId = await world.start();
  await world.reaches(runId, "paused");
  await world.ask();
  await world.setBudget({ ...daily, usd: 0.001 });
  expect(await world.statuses()).toEqual(["open"]);

  const { needed } = await listTopUps.call(world.other, ofOwner);
  await world.grant({ ...ofOwner, usd: needed / 1e6 });
  await world.reaches(runId, "done");
});

test("many clicks at once make one appeal", async () => {
  const world = await open();
  const appeals = await Promise.all(Array.from({ length: 30 }, () => world.ask()));
  expect(new Set(appeals.map(({ id }) => id)).size).toBe(1);
  expect(await countAppeals.call(world.other)).toBe(1);
  expect(await world.audited()).toHaveLength(1);
});

test("of many answers at once to one appeal, exactly one counts", async () => {
  const world = await open();
  const { id: appealId } = await world.ask();
  const grants = Array.from({ length: 15 }, () => world.grant({ appealId, usd: 1 }));
  const answers = await Promise.allSettled([...grants, declineAppeal.call(world.other, { appealId })]);
  expect(answers.flatMap(({ reason }) => reason?.code ?? [])).toEqual(Array(15).fill("conflict"));
  expect((await world.standing()).toppedUp).toBe((await world.latest()).status === "granted" ? 1e6 : 0);
});

test("a top-up with no appeal is granted once for the limit that the admin saw", async () => {
  const world = await open();
  const grant = () => world.grant({ ...ofOwner, usd: 0.5, baseLimit: 1e6 });
  await Promise.allSettled([grant(), grant(), grant()]);
  await expect(grant()).rejects.toThrow("The limit has meanwhile become $1.50");
  expect(await world.standing()).toMatchObject({ limit: 1.5e6 });
  expect(await world.standing(world.other)).toMatchObject({ limit: 1e6 });
});

test("one top-up of a shared budget answers all who asked", async () => {
  const world = await open({ window: "month", tokens: 1_000 });
  const fay = await world.newcomer("fay");
  const [first, second] = [await world.ask(), await world.ask(fay)];
  await world.grant({ appealId: first.id, tokens: 500 });
  await expect(world.grant({ appealId: second.id, tokens: 500 })).rejects.toThrow(
    "other@example.com has already granted",
  );
  expect(await world.latest(fay)).toMatchObject({ status: "granted", amount: 500 });
  expect(await world.standing(fay)).toMatchObject({ limit: 1_500 });
});

test("a decline carries its note, and its person can ask again after an hour", async () => {
  const world = await open();
  await declineAppeal.call(world.other, { appealId: (await world.ask()).id, note: " Not today " });
  expect(await world.latest()).toMatchObject({
    status: "declined",
    note: "Not today",
    againAt: "2027-03-02T13:00:00.000Z",
  });
  await expect(world.ask()).rejects.toThrow("You can ask again in 60 min.");
  world.setTime(noon + limits.appealAgainMs);
  expect(await world.ask()).toMatchObject({ status: "open" });
});

test("an appeal and a top-up end with their window", async () => {
  const world = await open();
  await world.grant({ ...ofOwner, usd: 1 });
  const { id: appealId } = await world.ask();
  world.setTime("2027-03-02T23:59:59.999Z");
  expect(await world.statuses()).toEqual(["open"]);

  world.setTime("2027-03-03T00:00Z");
  await expect(world.grant({ appealId, usd: 1 })).rejects.toThrow("no longer needs an answer");
  expect([await world.latest(), await countAppeals.call(world.other)]).toEqual([undefined, 0]);
  expect(await world.statuses()).toEqual(["lapsed"]);
  expect(await world.standing()).toMatchObject({ limit: 1e6 });
});

test.each([
  ["the cap is raised", (world) => world.setBudget({ ...daily, usd: 2 })],
  ["the budget counts tokens instead", (world) => world.setBudget({ eachUser: true, window: "day", tokens: 5 })],
  ["the budget covers others instead", (world) => world.setBudget({ ...daily, group: "sales" })],
  ["its person is deactivated", (world) => world.apply("users: [{ email: owner@example.com, active: false }]")],
])("an appeal closes by itself when %s", async (_, change) => {
  const world = await open();
  await spend(world.owner, { microUsd: 950_000 });
  await world.ask();
  await change(world);
  expect((await listAppeals.call(world.other)).items).toEqual([]);
  await Promise.all([closeAppeals(world.service), closeAppeals(world.service)]);
  expect(await world.statuses()).toEqual(["moot"]);
  expect((await world.audited()).filter(({ action }) => action === "appeal.closed")).toHaveLength(1);
});

test("an appeal closes by itself when the rolling window has freed", async () => {
  const world = await open({ ...daily, window: "5h" });
  await spend(world.owner, { microUsd: 950_000 });
  world.setTime("2027-03-02T16:00Z");
  await world.ask();
  expect(await world.statuses()).toEqual(["open"]);
  world.setTime("2027-03-02T17:01Z");
  expect(await world.statuses()).toEqual(["moot"]);
});

test("a top-up can be taken back once, and that is on record", async () => {
  const world = await open();
  const { id: topUpId } = await world.grant({ ...ofOwner, usd: 2.5 });
  expect((await listTopUps.call(world.other, ofOwner)).items).toMatchObject([{ id: topUpId, amount: 2.5e6 }]);
  await revokeTopUp.call(world.other, { topUpId });
  await expect(revokeTopUp.call(world.other, { topUpId })).rejects.toMatchObject({ code: "not_found" });
  expect(await world.standing()).toMatchObject({ limit: 1e6 });
  expect((await world.audited()).at(-1)).toMatchObject({ action: "top_up.revoked", before: { amount: "$2.50" } });
});

test("a change of window takes the top-ups back, and a change of amount leaves them", async () => {
  const world = await open({ ...daily, window: "month" });
  const save = (baseVersion, change) => saveBudget.call(world.other, { name: "cap", ...daily, ...change, baseVersion });
  await world.grant({ ...ofOwner, usd: 100 });
  const { version } = await save(1, { window: "month", usd: 2 });
  expect(await world.standing()).toMatchObject({ limit: 102e6 });
  await save(version, { window: "day" });
  expect(await world.standing()).toMatchObject({ limit: 1e6 });
  expect((await world.audited()).at(-1)).toMatchObject({ action: "top_up.revoked", before: { amount: "$100.00" } });
});

test("a shared budget is found in any letter case, and is not topped up for someone whom it does not cover", async () => {
  const world = await open({ group: "sales", window: "day", usd: 1 });
  await expect(world.grant({ ...ofOwner, usd: 1 })).rejects.toThrow("does not cover owner@example.com");
  await expect(world.grant({ user: "nobody@example.com", usd: 1 })).rejects.toThrow("There is no person");
  await world.grant({ budget: "CAP", usd: 1 });
  expect(await world.service.db.topUp.findMany()).toMatchObject([{ budgetName: "cap", account: "group:sales" }]);
});

test("bad input is refused by name, and adds nothing", async () => {
  const world = await open({ ...daily, group: "sales" });
  const fay = await world.newcomer("fay", { groups: ["sales"] });
  await world.newcomer("gil", { groups: ["sales"] });
  const { id: appealId } = await world.ask(fay);
  const user = "fay@example.com";
  for (const usd of [0, -1, 1e-9, 1e12, "5", Number.NaN, Number.POSITIVE_INFINITY, null]) {
    await expect(world.grant({ user, usd })).rejects.toThrow('"usd" must be a number of dollars above 0');
  }
  for (const [input, message] of [
    [{ user }, 'Give the amount as "usd" alone.'],
    [{ user, tokens: 5 }, 'Give the amount as "usd" alone.'],
    [{ user, usd: 1, tokens: 5 }, 'Give the amount as "usd" alone.'],
    [{ user, tokens: 0.5 }, '"tokens" must be a whole number'],
    [{ user, usd: 1.0000005 }, "at most six decimals"],
    [{ user, usd: 1, base_limit: 5 }, "base_limit"],
    [{ usd: 1 }, 'Name one as "user".'],
    [{ usd: 1, user: "fay" }, "email address"],
    [{ usd: 1, user: "nobody@example.com" }, "There is no person nobody@example.com."],
    [{ usd: 1, user: "owner@example.com" }, "does not cover owner@example.com"],
    [{ usd: 1, user: "gil@example.com", appealId }, "another account"],
    [{ usd: 1, user, budget: "other" }, 'There is no budget named "other".'],
  ]) {
    await expect(world.grant(input)).rejects.toThrow(message);
  }
  await expect(world.ask()).rejects.toThrow("does not cover owner@example.com");
  await expect(declineAppeal.call(world.other, { appealId, note: "\0" })).rejects.toThrow("NUL");
  expect([await world.service.db.topUp.count(), await world.statuses()]).toEqual([0, ["open"]]);
});
