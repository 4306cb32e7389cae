import { expect, test } from "vitest";
import { safeReturnPath } from "./return-path";

test("signing in returns to the page that was asked for", () => {
  expect(safeReturnPath("/agents?agent=demo&version=2")).toBe("/agents?agent=demo&version=2");
});

test.each([
  undefined,
  ["/a", "/b"],
  "",
  "//",
  "https://other.example",
  "//other.example",
  "/\\other.example",
  "/\t/other.example",
  "/.//other.example",
  "javascript:1",
])("signing in never leaves the site for %j", (next) => {
  expect(safeReturnPath(next)).toBe("/");
});
