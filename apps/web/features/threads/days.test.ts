import { expect, test } from "vitest";
import { dayOf } from "./days";

test.each([
  ["2026-03-12T00:00", "Today"],
  ["2026-03-13T00:01", "Today"],
  ["2026-03-11T23:59", "Yesterday"],
  ["2026-03-10T23:59", "March 10"],
  ["2025-03-12T09:00", "March 12, 2025"],
])("just after midnight on 12 March 2026, %s is %s", (moment, day) => {
  expect(dayOf(new Date(moment), new Date("2026-03-12T00:05"))).toBe(day);
});
