import { expect, test } from "vitest";
import { limits } from "../limits";
import { openTeam, recordCalls } from "./fixture";
import { replayRule } from "./replay";

const refunds = { name: "refunds", tool: "shop.refund", effect: "allow", groups: ["support"] };
const large = {
  name: "large",
  tool: "shop.refund",
  effect: "ask",
  when: { amount: { above: 200 } },
  approvers: ["finance"],
};
const sam = { email: "sam@example.com", agent: "support" };
const refund = (amount) => ({ tool: "shop.refund", input: { amount, note: "private" } });

test("a replay counts what a draft would change, and for whom", async () => {
  const { admin, service } = await openTeam([refunds, large]);
  await recordCalls(service, sam, [refund(50), refund(150), refund(250), { tool: "shop.find", input: {} }]);
  await recordCalls(service, { ...sam, daysAgo: 40 }, [refund(160)]);
  const replay = (draft, days = 30) => replayRule.call(admin, { name: "large", draft, days });

  const lower = { ...large, when: { amount: { above: 100 } } };
  expect(await replay(lower)).toMatchObject({
    ...{ total: 3, changed: 1, easier: 0, inexact: 0, isPartial: false },
    load: [{ approvers: ["finance"], before: 1, after: 2 }],
    examples: [{ email: sam.email, values: "150", before: { effect: "allow" }, after: { effect: "ask" } }],
  });
  expect(await replay(lower, 90)).toMatchObject({ total: 4, changed: 2 });
  expect(await replay(large)).toMatchObject({ changed: 0, load: [] });

  // Each of these lets the large refund through with less than it needs today.
  const laxer = [{ approvers: [] }, { approvers: ["finance", "support"] }, { remember: true }, { agents: ["writer"] }];
  for (const draft of [null, ...laxer.map((change) => ({ ...large, ...change }))]) {
    expect(await replay(draft)).toMatchObject({ changed: 1, easier: 1 });
  }
});

test("a file rule is replayed over every tool that touched files", async () => {
  const { admin, service } = await openTeam();
  const touch = (tool, kind, path) => ({ tool, input: { path }, files: [{ kind, path }] });
  const calls = [
    touch("write_file", "write", "a/x"),
    touch("delete_file", "write", "b/x"),
    touch("read_file", "read", "a/x"),
  ];
  await recordCalls(service, sam, calls);
  const draft = { name: "new", tool: "files:write", effect: "deny", when: { path: { under: "a" } } };
  expect(await replayRule.call(admin, { draft, days: 1 })).toMatchObject({
    total: 2,
    examples: [{ tool: "write_file", values: "a/x" }],
  });
});

test("an abridged record is inexact only for a rule that looks at what it lacks", async () => {
  const { admin, service } = await openTeam([refunds]);
  await recordCalls(service, sam, [{ tool: "shop.refund", input: { amount: 5, note: null }, abridged: true }]);
  const inexact = async (when) => (await replayRule.call(admin, { draft: { ...large, when }, days: 1 })).inexact;
  expect([await inexact(large.when), await inexact({ note: { glob: "*urgent*" } })]).toEqual([0, 1]);
});

test("calls of one moment are each judged once, across batches", async () => {
  const { admin, service } = await openTeam([refunds]);
  const total = limits.replayBatchCalls * 2 + 1;
  await recordCalls(
    service,
    sam,
    Array.from({ length: total }, (_, n) => refund(n)),
  );
  const replay = await replayRule.call(admin, { draft: large, days: 1 });
  expect(replay).toMatchObject({ total, changed: total - 201 });
  expect(replay.examples).toHaveLength(limits.replayExamplesMax);
});
