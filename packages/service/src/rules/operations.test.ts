import { expect, test } from "vitest";
import { openTeam, recordCalls } from "./fixture";
import { listRules, listRuleVersions, removeRule, saveRule } from "./operations";
import { describeRuleTool, reviewRule } from "./review";
import { tryCall } from "./trial";

const refunds = { name: "refunds", tool: "shop.refund", effect: "allow", groups: ["support"] };
const large = {
  name: "large",
  tool: "shop.refund",
  effect: "ask",
  when: { amount: { above: 100 } },
  approvers: ["finance"],
};

test("a malformed rule is refused with its field named, and the old one stays", async () => {
  const { admin, dump } = await openTeam([large]);
  const before = await dump();
  const refusals = [
    [{ when: { amount: { above: "1,000" } } }, /^when\.amount\.above: Give a number/],
    [{ when: { amount: { over: 5 } } }, /^when\.amount: .*"over"/],
    [{ approver: ["finance"] }, /"approver"/],
    [{ effect: "allow" }, /^approvers: Only an ask/],
    [{ except: { users: ["nobody"] } }, /^except\.users\.0: /],
  ];
  for (const [change, message] of refusals) {
    await expect(saveRule.call(admin, { ...large, ...change, baseVersion: 1 })).rejects.toThrow(message);
  }
  expect(await dump()).toBe(before);
});

test("of two admins who edit one version, one saves and the other is told", async () => {
  const { admin } = await openTeam([refunds]);
  const saves = ["ask", "deny"].map((effect) => saveRule.call(admin, { ...refunds, effect, baseVersion: 1 }));
  const results = await Promise.allSettled(saves);
  expect(results.map((result) => result.value?.version ?? result.reason.code).sort()).toEqual([2, "conflict"]);

  await expect(saveRule.call(admin, refunds)).rejects.toThrow(/already a rule named "refunds"/);
  expect((await reviewRule.call(admin, { draft: refunds, isNew: true })).problems).toMatchObject([{ path: ["name"] }]);
  await expect(removeRule.call(admin, { name: "refunds", baseVersion: 1 })).rejects.toThrow(/now at version 2/);
  await removeRule.call(admin, { name: "refunds", baseVersion: 2 });
  await expect(saveRule.call(admin, { ...refunds, baseVersion: 2 })).rejects.toThrow(/removed this rule/);
  await expect(removeRule.call(admin, { name: "refunds" })).rejects.toMatchObject({ code: "not_found" });
  expect(await listRuleVersions.call(admin, { name: "refunds" })).toMatchObject([
    { version: 3, rule: null },
    { version: 2 },
    { version: 1, rule: refunds },
  ]);
});

test("the list counts 30 days of verdicts, pages, and gives rules that can be saved as they are", async () => {
  const { admin, service } = await openTeam([refunds, large]);
  const call = { tool: "shop.refund", input: { amount: 5 } };
  const by = { email: "sam@example.com", agent: "support", rule: "refunds" };
  await recordCalls(service, by, [call, call]);
  await recordCalls(service, { ...by, daysAgo: 31 }, [call]);

  const first = await listRules.call(admin, { limit: 3 });
  const items = [...first.items, ...(await listRules.call(admin, { cursor: first.nextCursor })).items];
  expect(items).toHaveLength(await service.db.rule.count());
  expect(items.filter(({ decided }) => decided > 0)).toMatchObject([{ rule: refunds, decided: 2 }]);
  for (const { rule, version } of items) {
    expect(await saveRule.call(admin, { ...rule, baseVersion: version })).toEqual({ version, warnings: [] });
  }
});

test("the editor is offered nested arguments, through lists and references", async () => {
  const { admin } = await openTeam();
  const described = await describeRuleTool.call(admin, { pattern: "shop.refund" });
  expect(described.arguments.map(({ name, types, choices }) => [name, ...types, ...(choices ?? [])].join(" "))).toEqual(
    [
      "order_id string",
      "amount number",
      "currency string EUR USD",
      "note string",
      "customer.country string",
      "lines.count number",
    ],
  );
});

test("a tried call says which rules match, and who would approve", async () => {
  const abroad = {
    ...large,
    name: "abroad",
    when: { "customer.country": { notEquals: "DE" } },
    approvers: ["support"],
  };
  const tainted = { name: "tainted", tool: "shop.*", effect: "deny", afterUntrusted: true, agents: ["support"] };
  const { admin } = await openTeam([refunds, large, abroad, tainted]);
  const trial = (input, more = {}) =>
    tryCall.call(admin, { email: "both@example.com", tool: "shop.refund", inputText: JSON.stringify(input), ...more });

  expect(await trial({ amount: 250 }, { agent: "support" })).toMatchObject({
    verdict: { effect: "ask" },
    rules: [
      { name: "abroad", match: "assumed" },
      { name: "large", match: "met" },
      { name: "refunds", match: "met" },
      { name: "starter-untrusted-actions", match: "unmet" },
      { name: "tainted", match: "unmet" },
    ],
    approvals: [{ people: ["sam@example.com"] }, { people: ["fin@example.com"] }],
  });
  const small = { amount: 5, customer: { country: "DE" } };
  expect(await trial(small, { untrusted: true })).toMatchObject({
    verdict: { effect: "ask", rule: { name: "starter-untrusted-actions" } },
    leftOut: [{ name: "tainted", effect: "deny", agents: ["support"] }],
  });
  expect((await trial(small)).verdict.effect).toBe("allow");
  expect((await trial(small, { agent: "writer" })).leftOut).toEqual([]);
  expect((await trial(small, { untrusted: true, agent: "support" })).verdict.rule.name).toBe("tainted");
  expect(await trial({ amount: "5" })).toMatchObject({ verdict: null, problem: expect.stringContaining("amount") });
  expect((await trial(small, { agent: "writer" })).obstacle).toMatch(/does not have shop.refund/);
});

test("a tried file call is judged in the spelling that the gate gives it", async () => {
  const { admin } = await openTeam([
    { name: "payroll", tool: "files:*", effect: "deny", when: { path: { under: "payroll" } } },
  ]);
  const inputText = JSON.stringify({ path: "notes/../payroll/a.txt", content: "x" });
  expect(await tryCall.call(admin, { email: "sam@example.com", tool: "write_file", inputText })).toMatchObject({
    verdict: { effect: "deny", rule: { name: "payroll" } },
    files: [{ kind: "write", path: "payroll/a.txt" }],
  });
});
