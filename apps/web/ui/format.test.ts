import { expect, test } from "vitest";
import {
  formatAge,
  formatBytes,
  formatDuration,
  formatMicroUsd,
  formatMicroUsdBound,
  formatRelativeTime,
} from "./format";

test("a cost never reads as free unless it is", () => {
  expect([0, 1, 6_200, 999_999, 1_234_560_000].map(formatMicroUsd)).toEqual([
    "$0.00",
    "<$0.0001",
    "$0.0062",
    "$1.00",
    "$1,234.56",
  ]);
});

test("a figure that rounds up to the next unit is written in that unit", () => {
  expect([180, 999.7, 59_990, 134_000, 3_599_900].map(formatDuration)).toEqual([
    "180 ms",
    "1.0 s",
    "1 min 0 s",
    "2 min 14 s",
    "1 h 0 min",
  ]);
  expect([0, 1_023, 1_536, 1_048_570, 2 ** 31].map(formatBytes)).toEqual(["0 B", "1023 B", "1.5 KB", "1 MB", "2 GB"]);
});

test("a time from a clock that runs ahead reads as now", () => {
  expect(formatAge(5_000, 0)).toBe("now");
  expect(formatAge(0, 7_300_000)).toBe("2h");
  expect(formatRelativeTime(0, 61_000)).toBe("1 minute ago");
});

test("a bound is rounded so that it stays true", () => {
  expect([199, 1_999_999].map((microUsd) => formatMicroUsdBound(microUsd, "down"))).toEqual(["$0.0001", "$1.99"]);
  expect([1, 1_000_001].map((microUsd) => formatMicroUsdBound(microUsd, "up"))).toEqual(["$0.0001", "$1.01"]);
});
