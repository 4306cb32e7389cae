import fc from "fast-check";
import { expect, test } from "vitest";
import { FileRules } from "./file-rules";
import { ban, judge } from "./judge";

const named = (rules) => rules.map((rule, index) => ({ name: `r${index}`, version: 1, ...rule }));
const maybe = (...values) => fc.constantFrom(undefined, ...values);

test("an ask that is only for allowed calls turns an allow into an ask, and changes nothing else", () => {
  const circumstances = {
    afterUntrusted: maybe(true, false),
    outside: maybe(true, false),
    address: maybe("supplied", "unsupplied"),
  };
  const tool = fc.constantFrom("*", "move", "read_file");
  const anyRule = fc.record({
    tool: fc.oneof(tool, fc.constantFrom("files:read", "files:write")),
    effect: fc.constantFrom("allow", "allow", "ask", "deny"),
    ...circumstances,
  });
  const anyGuard = fc.record({ tool, effect: fc.constant("ask"), onlyIfAllowed: fc.constant(true), ...circumstances });
  const anyCall = fc.record({
    ...{ tool: fc.constantFrom("move", "read_file", "send"), input: fc.constant({}) },
    ...{ untrusted: maybe(true), outside: maybe(true), address: maybe("supplied", "unsupplied") },
    files: fc.subarray(["read", "write", "list"].map((kind) => ({ kind, path: "a" }))),
  });
  const holds = fc.property(fc.array(anyRule, { maxLength: 5 }), anyGuard, anyCall, (rules, guard, facts) => {
    const [without, guarded] = [named(rules), named([...rules, guard])];
    const before = judge(without, facts).effect;
    expect(before === "allow" ? ["allow", "ask"] : [before]).toContain(judge(guarded, facts).effect);
    const subject = { tool: facts.tool, fileKinds: facts.files.map(({ kind }) => kind) };
    expect(ban(guarded, subject)).toEqual(ban(without, subject));
    expect(new FileRules(guarded).reading("a") === "deny").toBe(new FileRules(without).reading("a") === "deny");
  });
  fc.assert(holds, { seed: 1, numRuns: 5_000 });
});

test("a rule on outside actions, or on all else, decides which tools are offered", () => {
  const isOffered = (rules) =>
    [true, false].map((isOutside) => !ban(named(rules), { tool: "t", traits: { isOutside, fetches: false } }));
  expect(isOffered([{ tool: "*", effect: "allow", outside: false }])).toEqual([false, true]);
  expect(
    isOffered([
      { tool: "*", effect: "allow" },
      { tool: "*", effect: "deny", outside: true },
    ]),
  ).toEqual([false, true]);
  expect(isOffered([{ tool: "*", effect: "allow", address: "supplied" }])).toEqual([false, false]);
});

test("a rule on addresses holds for no call that fetches none", () => {
  const rules = named([
    { tool: "*", effect: "allow" },
    { tool: "*", effect: "deny", address: "unsupplied" },
  ]);
  const effects = [undefined, "supplied", "unsupplied"].map(
    (address) => judge(rules, { tool: "t", input: {}, address }).effect,
  );
  expect(effects).toEqual(["allow", "allow", "deny"]);
});
