import { expect, test } from "vitest";
import { rulesOfTool } from "../connectors/rules";
import { starterRules } from "../setup/starter-rules";
import { openTeam, recordCalls } from "./fixture";
import { getGrid } from "./grid";
import { allRules } from "./lookup";
import { replayRule } from "./replay";
import { reviewRule } from "./review";
import { tryCall } from "./trial";

const shop = { name: "shop", tool: "shop.*", effect: "allow", groups: ["support"] };
const guard = starterRules.find(({ name }) => name === "starter-untrusted-actions");

test("the grid shows a guard on allowed actions only, and lets it allow nothing", async () => {
  const { admin } = await openTeam([shop]);
  const { columns, rows } = await getGrid.call(admin, { by: "group", tools: "shop." });
  const cell = (tool, group) =>
    rows.items.find((row) => row.tool === tool).cells[columns.items.findIndex(({ name }) => name === group)];
  expect(cell("shop.refund", "support")).toMatchObject({
    usual: { effect: "allow" },
    exceptions: [],
    guards: [{ rule: guard.name }],
  });
  expect(cell("shop.find", "support")).toMatchObject({ usual: { effect: "allow" }, exceptions: [], guards: [] });
  expect(cell("shop.refund", "finance")).toMatchObject({
    usual: { effect: "deny", rule: null },
    exceptions: [],
    guards: [],
  });
});

test("a trial meets the guard where the gate would", async () => {
  const { admin } = await openTeam([shop]);
  const effectOf = async (email, tool, untrusted) =>
    (await tryCall.call(admin, { email, tool, untrusted, inputText: '{"amount":1}' })).verdict.effect;
  expect(await effectOf("sam@example.com", "shop.refund", false)).toBe("allow");
  expect(await effectOf("sam@example.com", "shop.refund", true)).toBe("ask");
  expect(await effectOf("sam@example.com", "shop.find", true)).toBe("allow");
  expect(await effectOf("fin@example.com", "shop.refund", true)).toBe("deny");
});

test("a replay shows what removing a guard frees, and what its giving leave would open", async () => {
  const { admin, service } = await openTeam([shop]);
  const clean = { tool: "shop.refund", input: {}, outside: true };
  const calls = [clean, { ...clean, untrusted: true }];
  await recordCalls(service, { email: "sam@example.com", agent: "support" }, calls);
  await recordCalls(service, { email: "fin@example.com", agent: "support" }, calls);
  const replay = (name, draft) => replayRule.call(admin, { name, draft, days: 30 });
  const change = (email, before, after) => ({ email, before: { effect: before }, after: { effect: after } });

  expect((await replay(guard.name, null)).examples).toMatchObject([change("sam@example.com", "ask", "allow")]);
  expect((await replay(guard.name, { ...guard, onlyIfAllowed: false })).examples).toMatchObject([
    change("fin@example.com", "deny", "ask"),
  ]);
  expect((await replay(shop.name, null)).examples.map(({ after }) => after.effect)).toEqual(["deny", "deny"]);
});

test("a guard leaves a connector's tool undecided", async () => {
  const { service } = await openTeam();
  expect(rulesOfTool(await allRules(service.db), "shop.refund")).toEqual({ rules: [], isDecided: false });
});

test("a guard gets no warning, but one that gives leave, can never apply or makes no sense does", async () => {
  const { admin } = await openTeam();
  const remarksOn = async (change) => {
    const { problems, warnings } = await reviewRule.call(admin, { draft: { ...guard, ...change }, isNew: false });
    return [...problems, ...warnings].map(({ message }) => message).join("\n");
  };
  expect(await remarksOn({})).toBe("");
  expect(await remarksOn({ onlyIfAllowed: false })).toMatch(/gives leave by asking/);
  expect(await remarksOn({ tool: "shop.find" })).toMatch(/shop.find is no outside action/);
  expect(await remarksOn({ tool: "shop.refund", address: "unsupplied" })).toMatch(/fetches no web address/);
  expect(await remarksOn({ effect: "deny" })).toMatch(/Only an ask has "onlyIfAllowed"/);
  expect(await remarksOn({ tool: "files:write" })).toMatch(/A file rule has no "outside"/);
});
