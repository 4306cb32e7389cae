import { posix } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isInside, parsePath } from "./path";

test.each([
  ["", "."],
  ["./", "."],
  ["a/..", "."],
  ["./reports//x/", "reports/x"],
  ["reports/../x", "x"],
  ["notes\\2026\\plan.md", "notes/2026/plan.md"],
  ["cafe\u0301.txt", "caf\u00e9.txt"],
  ["..hidden/a..b/...", "..hidden/a..b/..."],
  ["請求書/🧾 100%.txt", "請求書/🧾 100%.txt"],
])("%j is spelled %j", (input, path) => {
  expect(parsePath(input)).toEqual({ ok: true, path });
});

test.each([
  ["/notes/a.txt", "absolute"],
  ["/", "absolute"],
  ["C:\\notes\\a.txt", "absolute"],
  ["./C:/a.txt", "absolute"],
  ["\\\\server\\share", "absolute"],
  ["..", "leaves the workspace"],
  ["a/../../a/b", "leaves the workspace"],
  ["..\\a", "leaves the workspace"],
  ["a\0b", "control character"],
  ["a\nb", "control character"],
  ["a\ud83d", "half of a Unicode character"],
  ["é".repeat(513), "longer than 1024 bytes"],
])("%j is refused with its cause", (input, cause) => {
  expect(parsePath(input)).toEqual({ ok: false, problem: expect.stringContaining(cause) });
});

test("every accepted path stays inside the workspace and has one spelling", () => {
  const piece = fc.constantFrom("/", "\\", ".", "..", "../", "a", "b/", "C:", "e", "\u0301", " ", "😀");
  const input = fc.oneof(fc.string({ unit: piece }), fc.string({ unit: "binary" }));
  fc.assert(
    fc.property(input, (text) => {
      const parsed = parsePath(text);
      fc.pre(parsed.ok);
      expect(parsePath(parsed.path)).toEqual(parsed);
      expect(parsePath(text.normalize("NFD"))).toEqual(parsed);
      expect(posix.resolve("/root", parsed.path)).toBe(parsed.path === "." ? "/root" : `/root/${parsed.path}`);
    }),
    { seed: 20, numRuns: 3_000 },
  );
});

test("folders hold paths by whole segments", () => {
  expect(isInside("reports/x", "reports")).toBe(true);
  expect(isInside("reports-old/x", "reports")).toBe(false);
  expect(isInside("reports", "reports")).toBe(false);
});
