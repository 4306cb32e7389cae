import { says } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BudgetEntry } from "../budgets/schema";
import { spend } from "./fixture";
import { readStandings } from "./standings";
import { forgetOldCounters } from "./tally";
import { spanOf } from "./windows";
import { openLedger } from "./world-fixture";

test.each([
  ["day", "America/New_York", "2027-03-14T12:00Z", "2027-03-14T05:00Z", "2027-03-15T04:00Z"],
  ["day", "America/New_York", "2027-11-08T04:59:59.999Z", "2027-11-07T04:00Z", "2027-11-08T05:00Z"],
  ["day", "America/New_York", "2027-11-08T05:00Z", "2027-11-08T05:00Z", "2027-11-09T05:00Z"],
  // In Santiago a day has no midnight, and in Havana one has two.
  ["day", "America/Santiago", "2027-09-05T12:00Z", "2027-09-05T04:00Z", "2027-09-06T03:00Z"],
  ["day", "America/Santiago", "2027-09-04T12:00Z", "2027-09-04T04:00Z", "2027-09-05T04:00Z"],
  ["day", "America/Havana", "2027-11-07T12:00Z", "2027-11-07T04:00Z", "2027-11-08T05:00Z"],
  ["day", "America/Havana", "2027-11-06T12:00Z", "2027-11-06T04:00Z", "2027-11-07T04:00Z"],
  ["week", "Europe/Berlin", "2027-03-28T21:59Z", "2027-03-21T23:00Z", "2027-03-28T22:00Z"],
  ["week", "UTC", "2027-01-01T00:00Z", "2026-12-28T00:00Z", "2027-01-04T00:00Z"],
  ["month", "Asia/Kathmandu", "2028-02-29T18:14Z", "2028-01-31T18:15Z", "2028-02-29T18:15Z"],
  ["5h", "Europe/Berlin", "2027-03-28T03:30:30Z", "2027-03-27T22:30Z", "2027-03-28T08:31Z"],
])("the %s in %s at %s", (window, timeZone, now, startsAt, endsAt) => {
  expect(spanOf(window, { now: Date.parse(now), timeZone })).toEqual({
    startsAt: Date.parse(startsAt),
    endsAt: Date.parse(endsAt),
  });
});

test("the counters give what adding up the charges gives, in any window and time zone", async () => {
  const world = await openLedger();
  const ann = await world.newcomer("ann", { groups: ["sales"] });
  const end = Date.parse("2027-11-08T09:41:30Z");
  const moment = fc.oneof(
    fc.nat(6 * 3_600_000),
    fc.nat(36 * 86_400_000),
    fc.nat(800).map((n) => 690_000 + n * 900_000),
  );
  const charges = fc.sample(fc.tuple(moment, fc.nat(1e6), fc.boolean()), { seed: 5, numRuns: 150 });
  for (const [ago, microUsd, isAnn] of charges) {
    await spend(isAnn ? ann : world.owner, { at: new Date(end - ago), microUsd, input: 1, cacheRead: 2, output: 4 });
  }
  world.setTime(end);
  await forgetOldCounters(world.service);

  for (const timeZone of ["UTC", "America/New_York", "Asia/Kathmandu", "Pacific/Kiritimati", "Australia/Lord_Howe"]) {
    for (const window of ["5h", "day", "week", "month"]) {
      const [usd, tokens] = [{ usd: 1 }, { tokens: 1 }].map((unit) =>
        BudgetEntry.parse({ name: "a", window, ...unit }),
      );
      const meters = [
        { budget: usd, account: "everyone" },
        { budget: usd, account: "group:sales" },
        { budget: tokens, account: `person:${ann.person.id}` },
      ];
      const standings = await readStandings(world.service.pool, meters, { now: end, timeZone });
      const inside = charges.filter(([ago]) => end - ago >= standings[0].startsAt);
      const anns = inside.filter(([, , isAnn]) => isAnn);
      const sum = (some) => some.reduce((total, [, microUsd]) => total + microUsd, 0);
      expect(standings.map(({ spent }) => spent)).toEqual([sum(inside), sum(anns), anns.length * 7]);
    }
  }
});

test.each([
  ["day", "2027-11-07T04:00:00Z", "2027-11-08T05:00:00Z", "Monday, November 8, at 00:00 (America/New_York)"],
  ["week", "2027-03-08T05:00:00Z", "2027-03-15T04:00:00Z", "Monday, March 15, at 00:00"],
  ["5h", "2027-03-14T05:10:59Z", "2027-03-14T10:11:00Z", "Sunday, March 14, at 06:11"],
])("over a change of clocks, a spent %s pauses a run until its very end", async (window, spentAt, freeAt, words) => {
  const world = await openLedger({ eachUser: true, window, usd: 1 });
  await world.service.db.organisation.create({ data: { timeZone: "America/New_York", workingDays: [1] } });
  await spend(world.owner, { at: new Date(spentAt), microUsd: 990_000 });
  world.setTime(Date.parse(freeAt) - 1);
  world.mock.script(says("Hi."));
  await world.startWorker();
  const runId = await world.send("Hello");
  const { reason, message } = await world.reaches(runId, "paused");
  expect(reason).toBe("budget");
  expect(message).toContain('"cap" has $0.01 left of $1.00');
  expect(message).toContain(words);
  expect((await world.events()).at(-1).shortage).toMatchObject({ spent: 990_000, roomAt: Date.parse(freeAt) });

  world.setTime(freeAt);
  const { costMicroUsd } = await world.reaches(runId, "done");
  expect(await world.standing()).toMatchObject({ spent: costMicroUsd });
});

test("a request counts in the window in which it began, however late it ends", async () => {
  const world = await openLedger({ window: "day", usd: 1 });
  world.setTime("2027-01-05T23:59:59Z");
  const gate = world.holdReplies(() => says("Hi."));
  await world.startWorker();
  const runId = await world.send("Hello");
  await expect.poll(() => world.mock.requests.length).toBe(1);
  world.setTime("2027-01-06T00:00:01Z");
  gate.open();
  const { costMicroUsd } = await world.reaches(runId, "done");
  expect(await world.standing()).toMatchObject({ spent: 0, held: 0 });
  world.setTime("2027-01-05T23:59:59Z");
  expect(await world.standing()).toMatchObject({ spent: costMicroUsd });
});

test("the rolling window has room as soon as enough has left it, not when all has", async () => {
  const world = await openLedger({ window: "5h", usd: 1 });
  world.setTime("2027-01-05T12:00:00Z");
  for (const [time, microUsd] of [
    ["08:00", 10_000],
    ["09:00", 200_000],
    ["11:00", 790_000],
  ]) {
    await spend(world.owner, { at: new Date(`2027-01-05T${time}Z`), microUsd });
  }
  await world.startWorker();
  await world.reaches(await world.send("Hello"), "paused");
  expect((await world.events()).at(-1).shortage.roomAt).toBe(Date.parse("2027-01-05T14:01Z"));
});

test("a pause names every budget in the way, and drops one that has been raised", async () => {
  const world = await openLedger({ window: "month", usd: 1 });
  await world.setBudget({ name: "daily", eachUser: true, window: "day", usd: 1 });
  world.setTime("2027-01-05T12:00:00Z");
  await spend(world.owner, { microUsd: 990_000 });
  await world.startWorker();
  const { message } = await world.reaches(await world.send("Hello"), "paused");
  const shortage = async () => (await world.events()).at(-1).shortage;
  expect(await shortage()).toMatchObject({ budget: "cap", isShared: true, others: ["daily"] });
  expect(message).toContain('Too little is also left in "daily".');

  await world.setBudget({ name: "daily", eachUser: true, window: "day", usd: 5 });
  await expect.poll(shortage).toMatchObject({ budget: "cap", others: [] });
});
