import fc from "fast-check";
import { expect, test } from "vitest";
import { judge, matchesGlob } from "./rules";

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

test("the strictest matching rule wins in any order, and no match is a deny", () => {
  const rule = fc.record({
    tool: fc.constantFrom("*", "a*", "ab", "b"),
    effect: fc.constantFrom("allow", "ask", "deny"),
  });
  const property = fc.property(fc.array(rule), (drafts) => {
    const rules = drafts.map((draft, index) => ({ ...draft, name: `r${index}`, version: 1 }));
    const effects = rules.filter(({ tool }) => tool !== "b").map(({ effect }) => effect);
    expect(judge(rules, "ab").effect).toBe(
      ["deny", "ask", "allow"].find((effect) => effects.includes(effect)) ?? "deny",
    );
    expect(judge(rules.toReversed(), "ab")).toEqual(judge(rules, "ab"));
  });
  fc.assert(property, { seed: 1 });
});
