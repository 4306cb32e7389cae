import { expect, test } from "vitest";
import { matchesGlob } from "./glob";

test.each([
  ["read_file", "read_file", true],
  ["read_file", "read_file2", false],
  ["*", "anything", true],
  ["shop.*", "shop.refund", true],
  ["shop.*", "shopXrefund", false],
  ["*_file", "write_file", true],
  ["a*a", "a", false],
  ["a*b*b", "ab", false],
  ["a*b*c", "a-b-b-c", true],
])("%s against %s is %s", (glob, name, matches) => {
  expect(matchesGlob(glob, name)).toBe(matches);
});
