import { expect, test } from "vitest";
import { titleFrom } from "./title";

test.each([
  ["Hi! Could you please check order 1042?", "Check order 1042?"],
  ["Good morning,\n\nplease add these up", "Add these up"],
  ["Hey, iPhone sales by month", "iPhone sales by month"],
  ["Hello!", "Hello!"],
  ["Hello world in Rust", "Hello world in Rust"],
  ["Pleased to report", "Pleased to report"],
  ["ls -l fails", "ls -l fails"],
])("%j is titled %j", (message, title) => {
  expect(titleFrom(message)).toBe(title);
});
