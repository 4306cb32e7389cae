import { expect, test } from "vitest";
import { readAmount } from "./typed-amount";

test.each([
  ["0", "usd", 0],
  ["$0.00", "usd", 0],
  [" $1,200.50 ", "usd", 1200.5],
  [".5", "usd", 0.5],
  ["0.000001", "usd", 0.000001],
  ["0.250", "usd", 0.25],
  ["20 USD", "usd", 20],
  ["＄２０", "usd", 20],
  ["1.1k", "usd", 1100],
  ["0", "tokens", 0],
  ["5M", "tokens", 5_000_000],
  ["4.1m tokens", "tokens", 4_100_000],
  ["1,000,000", "tokens", 1_000_000],
])("%j in %s is %d", (typed, unit, amount) => {
  expect(readAmount(typed, unit)).toEqual({ amount });
});

test.each([
  ["", "usd", "Enter a number of dollars"],
  ["$", "usd", "Enter a number of dollars"],
  ["unlimited", "usd", "Enter a number of dollars"],
  ["€5", "usd", "Enter a number of dollars"],
  ["0x10", "usd", "Enter a number of dollars"],
  ["5²", "usd", "Enter a number of dollars"],
  ["5 tokens", "usd", "Enter a number of dollars"],
  ["$5", "tokens", "Enter a number of tokens"],
  ["1,5", "usd", "commas only between thousands"],
  ["0,500", "usd", "commas only between thousands"],
  ["1.200,50", "usd", "commas only between thousands"],
  ["1.200", "usd", "could mean 1,200 or 1.2"],
  ["500.000", "tokens", "could mean 500,000 or 500"],
  ["-5", "usd", "negative"],
  ["$-5", "usd", "negative"],
  ["0.0000001", "usd", "six decimals"],
  ["1.5", "tokens", "whole number"],
  ["9".repeat(400), "tokens", "too large"],
])("%j in %s is refused", (typed, unit, problem) => {
  expect(readAmount(typed, unit)).toEqual({ problem: expect.stringContaining(problem) });
});
