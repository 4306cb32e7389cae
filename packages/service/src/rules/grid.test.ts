import { explain, FileRules, rulesOn, strictness } from "@roundtrip/harness";
import fc from "fast-check";
import { expect, test } from "vitest";
import { limits } from "../limits";
import { approversOf } from "./approvers";
import { cellOf } from "./cell";
import { compare } from "./comparison";
import { openTeam } from "./fixture";
import { getGrid } from "./grid";

const path = fc.constantFrom("a/x", "a/b/x", "c/x");
const anyRule = fc.record(
  {
    tool: fc.constantFrom("*", "pay", "move", "read_file", "files:read", "files:write", "files:*"),
    effect: fc.constantFrom("allow", "allow", "ask", "deny"),
    when: fc.constantFrom({ path: { under: ["a"] } }, { path: { notUnder: ["a/b"] } }, { amount: { above: 5 } }),
    unless: fc.constantFrom({}, { path: { under: ["c"] } }),
    afterUntrusted: fc.constantFrom(undefined, undefined, true, false),
    approvers: fc.subarray(["finance", "legal"]),
  },
  { requiredKeys: ["tool", "effect"] },
);
const anyPolicy = fc
  .array(anyRule, { maxLength: 6 })
  .map((rules) => rules.map((rule, index) => ({ ...rule, name: `r${index}`, version: 1 })));
const anyCall = fc
  .record({
    subject: fc.constantFrom(
      { tool: "pay" },
      { tool: "move", fileKinds: ["read", "write"] },
      { tool: "ls", fileKinds: ["list"] },
    ),
    input: fc.record({ amount: fc.nat(10), path }, { requiredKeys: [] }),
    paths: fc.tuple(path, path),
    untrusted: fc.constantFrom(true, undefined),
  })
  .map(({ subject, paths, ...rest }) => {
    const files = subject.fileKinds?.map((kind, index) => ({ kind, path: paths[index] }));
    return { subject, facts: { tool: subject.tool, files, ...rest } };
  });
const runs = { seed: 6, numRuns: 3_000 };

test("a cell foretells the verdict of every call", () => {
  const agrees = fc.property(anyPolicy, anyCall, (policy, { subject, facts }) => {
    const { usual, exceptions } = cellOf(policy, subject);
    const judgement = explain(policy, facts);
    const { verdict, matches } = judgement;
    if (verdict.rule === null) {
      expect([usual, ...exceptions].map(({ effect }) => effect)).toContain("deny");
      return;
    }

    const outcomes = [usual, ...exceptions];
    expect(outcomes.map(({ effect }) => effect)).toContain(verdict.effect);
    if (approversOf(judgement).some((groups) => groups.length === 0)) {
      expect(outcomes.flatMap(({ approvers }) => approvers)).toContainEqual([]);
    }
    // Where rules on read_file stand in for file rules, a further match can also make a verdict milder.
    if (subject.fileKinds?.includes("read") && rulesOn(policy, "read_file").length > 0) return;
    const met = exceptions.filter(({ rule }) => matches.some((match) => match.rule.name === rule));
    const told = usual.rule === null && met.length > 0 ? met : [usual, ...met];
    expect(Math.max(...told.map(({ effect }) => strictness[effect]))).toBe(strictness[verdict.effect]);
  });
  fc.assert(agrees, runs);
});

test("the cell of files:read agrees with what a person may read", () => {
  const agrees = fc.property(anyPolicy, path, (policy, file) => {
    const { usual, exceptions } = cellOf(policy, { tool: "files:read" });
    expect([usual, ...exceptions].map(({ effect }) => effect)).toContain(new FileRules(policy).reading(file));
  });
  fc.assert(agrees, runs);
});

test("a replay's shortcut gives the verdicts of the whole policies", () => {
  const agrees = fc.property(anyPolicy, anyCall, (policy, { facts }) => {
    const [replaced, drafted, kept] = [policy.slice(0, 1), policy.slice(1, 2), policy.slice(2)];
    const { before, after } = compare({ kept, replaced, drafted }, facts);
    const whole = [replaced, drafted].map((edited) => explain([...kept, ...edited], facts));
    expect([before, after]).toEqual(whole.map((it) => ({ effect: it.verdict.effect, approvers: approversOf(it) })));
  });
  fc.assert(agrees, runs);
});

test("the grid shows groups or people, and says what a cell leaves out", async () => {
  const { admin } = await openTeam([
    { name: "refunds", tool: "shop.refund", effect: "allow", groups: ["support"] },
    { name: "large", tool: "shop.refund", effect: "ask", when: { amount: { above: 100 } }, groups: ["support"] },
    { name: "not-sam", tool: "shop.refund", effect: "deny", users: ["sam@example.com"], agents: ["support"] },
  ]);
  async function row(view) {
    const { columns, rows } = await getGrid.call(admin, { ...view, tools: "shop.refund" });
    const { cells } = rows.items.find(({ tool }) => tool === "shop.refund");
    return Object.fromEntries(columns.items.map(({ name }, index) => [name, cells[index]]));
  }
  expect(await row({ by: "group" })).toMatchObject({
    support: { usual: { rule: "refunds" }, exceptions: [{ rule: "large", approvers: [[]] }], narrower: ["not-sam"] },
    finance: { usual: { effect: "deny", rule: null }, narrower: ["large", "refunds"] },
    "": { usual: { rule: null }, narrower: [] },
  });
  expect(await row({ by: "person", agent: "support", who: "support" })).toEqual({
    "both@example.com": expect.objectContaining({ usual: { effect: "allow", rule: "refunds", approvers: [] } }),
    "sam@example.com": {
      usual: { effect: "deny", rule: "not-sam", approvers: [] },
      exceptions: [],
      guards: [],
      narrower: [],
      isRemembered: false,
    },
  });

  const { rows, columns } = await getGrid.call(admin, { by: "group", agent: "writer" });
  expect(rows.items.map(({ source }) => source)).not.toContain("Connector");
  expect(columns.items.filter(({ mayUseAgent }) => mayUseAgent)).toMatchObject([{ name: "finance" }]);
});

test("a cell says where a remembered answer takes the place of its ask", async () => {
  const { admin, service } = await openTeam([
    { name: "shop", tool: "shop.*", effect: "ask", approvers: ["finance"], remember: true },
  ]);
  await service.db.rememberedAnswer.create({
    data: {
      ...{ rule: { connect: { name: "shop" } }, ruleVersion: 1, tool: "shop.refund", approved: true },
      person: { connect: { email: "sam@example.com" } },
      decider: { connect: { email: "fin@example.com" } },
    },
  });
  async function marked(by) {
    const { columns, rows } = await getGrid.call(admin, { by });
    return rows.items.flatMap(({ tool, cells }) =>
      columns.items.filter((_, index) => cells[index].isRemembered).map(({ name }) => `${name} ${tool}`),
    );
  }
  expect(await marked("group")).toEqual(["support shop.refund"]);
  expect(await marked("person")).toEqual(["sam@example.com shop.refund"]);
});

test("a large team comes a window at a time", async () => {
  const { admin, apply } = await openTeam();
  await apply(JSON.stringify({ users: Array.from({ length: 30 }, (_, n) => ({ email: `p${n}@example.com` })) }));
  expect((await getGrid.call(admin, { by: "person" })).columns.items).toHaveLength(limits.gridColumnsMax);
  expect((await getGrid.call(admin, { by: "person", columnOffset: 99 })).columns).toMatchObject({
    offset: 24,
    total: 33,
  });
});
