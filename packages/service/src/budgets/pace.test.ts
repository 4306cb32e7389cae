import fc from "fast-check";
import { expect, test } from "vitest";
import { spanOf } from "../ledger/windows";
import { paceOf } from "./pace";

function pace(window, at, progress, { timeZone = "Europe/Berlin", workingDays = [1, 2, 3, 4, 5] } = {}) {
  const now = new Date(at).getTime();
  const span = spanOf(window, { now, timeZone });
  return paceOf({ ...span, limit: 100, spent: 0, spentToday: 0, firstSpentAt: 0, ...progress }, now, {
    timeZone,
    workingDays,
  });
}

const wednesday = "2026-03-04T12:00+01:00";
const saturday = "2026-03-07T12:00+01:00";

test("today's share is fixed by what was left when today began", () => {
  const morning = { isWorkingDay: true, workingDaysLeft: 3, todayShare: 20 };
  expect(pace("week", wednesday, { spent: 40 })).toMatchObject({ ...morning, spentToday: 0 });
  expect(pace("week", wednesday, { spent: 75, spentToday: 35 })).toMatchObject({ ...morning, spentToday: 35 });
});

test("a day off has no share while working days are to come, and shares the rest once none are", () => {
  expect(pace("month", saturday, { spent: 40 })).toMatchObject({ isWorkingDay: false, todayShare: 0 });
  expect(pace("week", saturday, { spent: 40 })).toMatchObject({ workingDaysLeft: 0, todayShare: 30, runsOutOn: null });
});

test.each([
  ["nothing is spent", wednesday, {}, null],
  ["the rate is exactly what the budget allows", wednesday, { spent: 40 }, null],
  ["two days took half", wednesday, { spent: 50 }, "2026-03-06"],
  ["two days took most", wednesday, { spent: 80 }, "2026-03-04"],
  ["today alone is heavy", wednesday, { spent: 90, spentToday: 90 }, "2026-03-05"],
  ["it is used up", saturday, { spent: 100 }, "2026-03-07"],
  ["it is zero", wednesday, { limit: 0 }, "2026-03-04"],
  ["the first day took a third", "2026-03-02T09:00+01:00", { spent: 34, spentToday: 34 }, "2026-03-04"],
])("the day on which a week's budget runs out, when %s", (_, at, progress, runsOutOn) => {
  expect(pace("week", at, progress).runsOutOn).toBe(runsOutOn);
});

test("the forecast leaves out the days before the account first spent anything", () => {
  const runsOutOn = (firstSpentAt) =>
    pace("month", "2026-03-25T12:00+01:00", { spent: 60, spentToday: 30, firstSpentAt }).runsOutOn;
  expect(runsOutOn(Date.parse("2026-02-10T12:00Z"))).toBeNull();
  expect(runsOutOn(Date.parse("2026-03-24T00:00+01:00"))).toBe("2026-03-27");
});

test("the forecast skips days off, and copes with a month that begins on one", () => {
  expect(pace("month", "2026-03-06T12:00+01:00", { spent: 90, spentToday: 18 }).runsOutOn).toBe("2026-03-09");
  expect(pace("month", "2026-03-01T12:00+01:00", { spent: 30, spentToday: 30 }).runsOutOn).toBe("2026-03-04");
});

test.each([
  ["the last minute of a month", "month", "2026-03-31T23:59+02:00", "Europe/Berlin", 1],
  ["the first minute of the next, which UTC has not reached", "month", "2026-04-01T00:00+02:00", "Europe/Berlin", 30],
  ["the day before a leap day", "month", "2028-02-28T12:00Z", "UTC", 2],
  ["a week of 167 hours", "week", "2026-03-23T00:00+01:00", "Europe/Berlin", 7],
  ["the 25th hour of a day", "week", "2026-10-25T23:30+01:00", "Europe/Berlin", 1],
  ["a month in which a midnight is skipped", "month", "2026-09-01T12:00-04:00", "America/Santiago", 30],
  ["a month that begins with two midnights", "month", "2026-11-01T00:30-04:00", "America/Havana", 30],
])("days are counted by the organisation's calendar: %s", (_, window, at, timeZone, workingDaysLeft) => {
  expect(pace(window, at, {}, { timeZone, workingDays: [1, 2, 3, 4, 5, 6, 7] })).toMatchObject({ workingDaysLeft });
});

test("whoever spends each day's share uses the whole budget, and no more", () => {
  const weeks = fc.subarray([1, 2, 3, 4, 5, 6, 7], { minLength: 1 });
  const property = fc.property(fc.nat(1e9), weeks, (limit, workingDays) => {
    let spent = 0;
    for (let day = 1; day <= 31; day += 1) {
      spent += pace("month", Date.UTC(2026, 2, day, 12), { limit, spent }, { workingDays }).todayShare;
    }
    expect(spent).toBe(limit);
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});
