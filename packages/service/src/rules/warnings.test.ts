import { expect, test } from "vitest";
import { installed } from "../setup/fixture";
import { openTeam } from "./fixture";
import { rulesOverview } from "./operations";
import { reviewRule } from "./review";

const standing = [
  { name: "refunds", tool: "shop.refund", effect: "allow", groups: ["support"] },
  { name: "frozen", tool: "files:write", effect: "deny", groups: ["finance"] },
];
const when = (name, matchers, more = {}) => ({ when: { [name]: matchers }, ...more });

const faults = [
  [{ tool: "shop.refnd" }, /matches no tool. Did you mean "shop.refund"/],
  [when("amuont", { above: 1 }), /no argument of shop.refund, so every such call counts as a match.*mean "amount"/],
  [when("country", { equals: "DE" }), /Did you mean "customer.country"/],
  [when("customer", { equals: "DE" }), /is an object/],
  [when("amount", { above: 1 }, { tool: "shop.*" }), /no argument of shop.find,/],
  [when("note", { above: 1 }, { effect: "allow" }), /"note" is text, so it allows no such call/],
  [when("order_id", { oneOf: ["a", 7] }), /oneOf 7, but "order_id" is text/],
  [when("currency", { equals: "EURO" }), /can only be EUR, USD. Did you mean "EUR"/],
  [when("currency", { notOneOf: ["EUR", "USD"] }), /can never apply/],
  [when("amount", { above: 100, below: 100 }), /can never apply/],
  [when("amount", { equals: 5, above: 7 }), /can never apply/],
  [when("note", { under: "a/b", notUnder: "a" }), /can never apply/],
  [when("note", { host: "a.example.com", notHost: "*.example.com" }), /can never apply/],
  [when("amount", { above: 100 }, { unless: { amount: { above: 50 } } }), /exception covers every call/],
  [{ groups: ["support"], except: { groups: ["support"] } }, /also excepted/],
  [{ except: { groups: ["support", "finance"] } }, /also excepted/],
  [{ except: { groups: ["finanse"] } }, /no members. Did you mean "finance"/],
  [{ users: ["x@example.com"] }, /who is not a user/],
  [{ agents: ["suport"] }, /not an agent. Did you mean "support"/],
  [{ agents: ["writer"] }, /does not have shop.refund/],
  [{ tool: "files:read", agents: ["support"] }, /does not have files:read/],
  [{ effect: "ask", approvers: ["legal"] }, /approval from "legal", a group with no members/],
  [{ effect: "ask", approvers: ["demo-finance"] }, /approval from "demo-finance", a group with no members/],
  [{ tool: "*.refund", effect: "ask", approvers: ["demo-finance"] }, /a group with no members/],
  [{ tool: "edit_file", effect: "allow", users: ["fin@example.com"] }, /never decides a call.*"frozen"/],
  [when("id", { equals: "1" }, { tool: "shop.find", effect: "ask" }), /no rule allows the others/],
];

const sound = [
  when("amount", { above: 100 }, { effect: "ask", groups: ["support"], approvers: ["finance"] }),
  when("amount", { notBelow: 100, notAbove: 100 }),
  when("amount", { below: 9 }, { tool: "shop.*", effect: "allow" }),
  when("amount", { above: 50 }, { unless: { amount: { above: 100 } } }),
  when("lines.count", { above: 3 }),
  when("customer", { present: false }),
  when("note", { present: true }),
  when("extra.anything.at.all", { equals: true }),
  when("path", { under: "payroll", notUnder: "payroll/public" }, { tool: "files:read" }),
  when("path", { glob: "*.csv" }, { tool: "write_file", effect: "ask" }),
  { tool: "edit_file", effect: "allow" },
  { tool: "files:*", agents: ["Writer"] },
  { groups: ["support"], except: { groups: ["finance"] } },
];

test("each rule that will not do what it seems to earns one warning, and no other rule does", async () => {
  const { admin } = await openTeam(standing);
  async function warningsOf(fields) {
    const draft = { name: "r", tool: "shop.refund", effect: "deny", ...fields };
    const { problems, warnings } = await reviewRule.call(admin, { draft, isNew: true });
    expect(problems).toEqual([]);
    return warnings.map(({ message }) => message);
  }
  for (const [fields, warning] of faults)
    expect.soft(await warningsOf(fields)).toEqual([expect.stringMatching(warning)]);
  for (const fields of sound) expect.soft(await warningsOf(fields)).toEqual([]);
});

test("an ask earns a warning if its allow is for another agent, or its only approver is its only requester", async () => {
  const { admin, apply } = await openTeam([
    { name: "refunds", tool: "shop.refund", effect: "allow", agents: ["support"] },
  ]);
  await apply(`
    users: [{ email: lee@example.com, groups: [legal] }]
    agents: [{ name: sales, model: demo/demo-script, tools: [shop.*] }]`);
  async function warningsOf(fields) {
    const draft = { name: "r", tool: "shop.refund", effect: "ask", ...fields };
    return (await reviewRule.call(admin, { draft, isNew: true })).warnings.map(({ message }) => message).join();
  }
  expect(await warningsOf(when("amount", { above: 9 }, { agents: ["sales"] }))).toMatch(/no rule allows the others/);
  expect(await warningsOf(when("amount", { above: 9 }, { agents: ["Support"] }))).toBe("");
  expect(await warningsOf({ groups: ["legal"], approvers: ["legal"] })).toMatch(/never be approved.*lee@example.com/);
  expect(await warningsOf({ groups: ["legal"], approvers: ["legal", "finance"] })).toBe("");
  expect(await warningsOf({ groups: ["support"], approvers: ["legal"] })).toBe("");
});

test("a fresh installation has no warnings", async () => {
  const { rules } = await rulesOverview.call((await installed()).admin);
  expect(rules.length).toBeGreaterThan(0);
  expect(rules.flatMap(({ warnings }) => warnings)).toEqual([]);
});

test("apply and the list give the same warning, and apply names its line", async () => {
  const { admin, apply } = await openTeam([{ name: "shop", tool: "shop.*", effect: "allow" }]);
  const { warnings } = await apply(`rules:
    - name: large
      tool: shop.refund
      effect: ask
      when:
        amuont: { above: 100 }`);
  const listed = (await rulesOverview.call(admin)).rules.flatMap((rule) => rule.warnings);
  expect(listed).toEqual([expect.stringContaining('"amuont"')]);
  expect(warnings).toEqual([listed[0].replace("This rule", 'line 6: The rule "large"')]);
});
