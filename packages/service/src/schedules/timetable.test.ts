import { expect, test } from "vitest";
import { Timetable, timesAfter } from "./timetable";

const times = (cron, timeZone, from, count) =>
  timesAfter(Timetable.parse({ cron, timeZone }), Date.parse(from), count).map((time) =>
    time.toISOString().slice(5, 16),
  );

test("a time stays on its zone's clock when the clocks change", () => {
  expect(times("0 8 * * *", "Europe/Berlin", "2027-03-27T00:00Z", 2)).toEqual(["03-27T07:00", "03-28T06:00"]);
});

test("a time that the clocks skip comes once, an hour later, and one that they repeat comes once", () => {
  expect(times("30 2 * * *", "Europe/Berlin", "2027-03-27T12:00Z", 2)).toEqual(["03-28T01:30", "03-29T00:30"]);
  // Each time is worked out afresh, from the moment at which the one before it fired.
  expect(times("30 2 * * *", "Europe/Berlin", "2027-10-30T12:00Z", 1)).toEqual(["10-31T00:30"]);
  for (const firedAt of ["2027-10-31T00:30:01Z", "2027-10-31T01:05Z"])
    expect(times("30 2 * * *", "Europe/Berlin", firedAt, 1)).toEqual(["11-01T01:30"]);
});

test.each([
  ["  0  8 * *\tMON-Fri ", "01-04T08:00"],
  ["@Daily", "01-03T00:00"],
  ["0 0 L * *", "01-31T00:00"],
  ["0 9 * * thu", "01-07T09:00"],
])("%j is read", (cron, next) => {
  expect(times(cron, "utc", "2027-01-02T00:00Z", 1)).toEqual([next]);
});

test.each([
  ["every morning", "five fields"],
  ["* * * * * *", "five fields"],
  ["0 8 * *", "five fields"],
  ["0 25 * * *", "25"],
  ["0 0 30 2 *", "never comes"],
  ["0 0 31 4,6 *", "never comes"],
  ["*/0 * * * *", "five fields"],
])("%j is refused with a reason", (cron, reason) => {
  expect(Timetable.safeParse({ cron, timeZone: "UTC" }).error.issues[0].message).toContain(reason);
});

test("an hourly timetable misses no hour when the clocks go back", () => {
  expect(times("0 * * * *", "Europe/Berlin", "2027-10-30T23:30Z", 3)).toEqual([
    "10-31T00:00",
    "10-31T01:00",
    "10-31T02:00",
  ]);
});
