import { expect, test } from "vitest";
import { linkedPath } from "./linked-path";

test.each([
  ["./out/my%20plan.md#top", "", "out/my plan.md"],
  ["b.md", "100% #1/", "100% #1/b.md"],
  ["../b.md", "a/", "b.md"],
  ["https://example.com/b.md", "", null],
  ["//example.com/b.md", "", null],
  ["%zz", "", null],
  ["#top", "", null],
])("the link %s in the folder “%s” names %s", (href, folder, path) => {
  expect(linkedPath(href, folder)).toBe(path);
});
