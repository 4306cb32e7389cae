import { FileRules } from "@roundtrip/harness";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readsAllIn } from "./sight";

const paths = ["x.csv", "a/x", "a/y.csv", "a/b/x", "c/x"];
const condition = fc
  .constantFrom({ under: ["a"] }, { under: ["a/b"] }, { notUnder: ["a/b"] }, { glob: ["*.csv"] }, { equals: "c/x" })
  .map((path) => ({ path }));
const anyRule = fc.record(
  {
    tool: fc.constantFrom("*", "read_file", "files:read", "files:*", "files:write"),
    effect: fc.constantFrom("allow", "allow", "ask", "deny"),
    when: condition,
    unless: condition,
  },
  { requiredKeys: ["tool", "effect"] },
);
const named = (rules) => rules.map((rule, index) => ({ ...rule, name: `r${index}`, version: 1 }));

test("a folder counts as open only if every file that it could hold may be read", () => {
  const holds = fc.property(
    fc.array(anyRule, { maxLength: 4 }),
    fc.constantFrom(".", "a", "a/b", "c"),
    (rules, folder) => {
      const policy = named(rules);
      const inside = paths.filter((path) => folder === "." || path.startsWith(`${folder}/`));
      const isAnyDenied = inside.some((path) => new FileRules(policy).reading(path) === "deny");
      expect(isAnyDenied && readsAllIn(policy, folder)).toBe(false);
    },
  );
  fc.assert(holds, { seed: 7, numRuns: 3_000 });
});

test.each(["files:read", "read_file"])("an allow on %s opens its own folder, and not the one around it", (tool) => {
  const policy = named([{ tool, effect: "allow", when: { path: { under: ["a"] } } }]);
  expect(["a", "a/b", ".", "c"].map((folder) => readsAllIn(policy, folder))).toEqual([true, true, false, false]);
});
