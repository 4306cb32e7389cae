import { harnessLimits } from "@roundtrip/harness";
import { call, calls, replies, says, text } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { limits } from "../limits";
import { removeActionGuard } from "../rules/fixture";
import { getApproval, getApprovalBackground } from "./detail";
import { largeRefunds, openShop, refund } from "./fixture";
import { idsOf } from "./ids";

const large = (order) => refund({ order, amount: 249 });
const backgroundOf = (caller, { id }) => getApprovalBackground.call(caller, { approvalId: id });

async function asked(world, message, ...steps) {
  world.mock.script(...steps, says("Done."));
  await world.settled(await world.send(message));
  return (await world.open(world.finance)).at(-1);
}

test("an approver sees the run that led to the call, and nothing else of a private thread", async () => {
  const world = await openShop(
    `${largeRefunds}, { name: no-pay, tool: "files:read", groups: [finance], when: { path: { under: hr } }, effect: deny }`,
  );
  await world.upload("policy.md", "Duplicates are refunded.");
  await world.upload("hr/pay.md", "Salaries");
  await asked(world, "An earlier, private matter");
  const looks = [
    call("read_file", { path: "policy.md" }),
    call("read_file", { path: "hr/pay.md" }),
    call("search_files", { query: "Sal" }),
    call("shop__mail", { to: "customer" }),
  ];
  const approval = await asked(world, "Refund A", replies(looks), replies([text("It was charged twice."), large("A")]));

  const { leadUp } = await backgroundOf(world.finance, approval);
  expect(leadUp).toMatchObject([
    { kind: "message", text: "Refund A" },
    { tool: "read_file", status: "ok", withheld: false, result: expect.stringContaining("Duplicates") },
    { tool: "read_file", withheld: true },
    { tool: "search_files", withheld: true },
    { tool: "shop.mail", untrusted: true },
    { kind: "reply", text: "It was charged twice." },
  ]);
  expect(JSON.stringify(leadUp)).not.toMatch(/private|Sal|pay\.md/);
  expect(await getApproval.call(world.finance, { approvalId: approval.id })).toMatchObject({
    taint: { sources: [{ tool: "shop.mail" }] },
  });
  expect(await world.audited("approval")).toMatchObject([
    { action: "approval.read", actor: "finance@example.com", after: { threadId: world.threadId } },
  ]);

  const colleague = await world.newcomer("colleague", { groups: ["finance"] });
  await expect(backgroundOf(world.owner, approval)).rejects.toMatchObject({ code: "forbidden" });
  await world.decide(approval, { decision: "deny" }, world.finance);
  expect((await backgroundOf(world.finance, approval)).leadUp).toEqual(leadUp);
  await expect(backgroundOf(colleague, approval)).rejects.toMatchObject({ code: "forbidden" });
});

test("a file call is withheld wherever its record cannot show that the approver may read all that it tells of", async () => {
  const world = await openShop(
    `${largeRefunds}, { name: no-pay, tool: "files:read", groups: [finance], when: { path: { under: team/pay } }, effect: deny }`,
  );
  await world.upload("team/pay/salaries.md", "Salaries");
  await world.upload("public/menu.md", "Soup");
  for (let n = 0; n < harnessLimits.factFilesMax / 2; n++) await world.upload(`team/a${n}.md`, "Plain");
  const approval = await asked(
    world,
    "Refund A",
    replies([
      call("search_files", { query: "Sal", path: "team" }),
      call("edit_file", { path: "team/pay/salaries.md", wrong: "Salaries" }),
      call("read_file", { path: "salaries.md" }),
      call("search_files", { query: "Soup", path: "public" }),
      call("write_file", { path: "public/long.md", content: "x".repeat(600) }),
    ]),
    calls("delete_file", { path: "team" }),
    replies([large("A")]),
  );
  expect(await world.service.db.file.count({ where: { path: { startsWith: "team/" } } })).toBe(0);

  const withheldFrom = async (caller) =>
    (await backgroundOf(caller, approval)).leadUp.flatMap(({ withheld }) => withheld ?? []);
  expect(await withheldFrom(world.finance)).toEqual([true, true, true, false, false, true]);
  await world.apply(`rules: [{ name: no-pay, tool: "files:read", groups: [support], effect: deny }]`);
  expect(await withheldFrom(world.finance)).toEqual([false, false, false, false, false, false]);
});

test("a refund that went out comes before any number of later asks", async () => {
  const world = await openShop(largeRefunds);
  await world.elsewhere(world.other, [refund({ order: "A", amount: 50 })]);
  const { runId, approvals } = await world.park([large("A")]);
  const facts = JSON.stringify({ tool: "shop.refund", input: { order: "A", amount: 249 } });
  await world.service.db.call.createMany({
    data: Array.from({ length: limits.relatedCallsReadMax }, (_, position) => ({
      ...{ runId, id: `ask_${position}`, replySeq: 1, position, status: "asking", action: "not_started" },
      ...{ tool: "shop.refund", facts, judgedAt: new Date() },
    })),
  });
  const [first, second] = (await backgroundOf(world.finance, approvals[0])).related.calls;
  expect([first, second]).toMatchObject([{ action: "done" }, { status: "asking" }]);
});

test("whoever decided sees no call that was made afterwards", async () => {
  const world = await openShop(largeRefunds);
  await world.elsewhere(world.other, [refund({ order: "A", amount: 50 })]);
  const { runId, approvals } = await world.park([large("A")]);
  const { related } = await backgroundOf(world.finance, approvals[0]);
  await world.decide(approvals[0], { decision: "deny" }, world.finance);
  await world.settled(runId);
  await world.elsewhere(world.other, [refund({ order: "A", amount: 77 })]);
  expect([world.arrived(), related.total]).toEqual([["A", "A"], 1]);
  expect((await backgroundOf(world.finance, approvals[0])).related).toEqual(related);
});

test("a long run is shown by its message and its latest steps, each cut to a limit", async () => {
  const world = await openShop(largeRefunds);
  const looks = Array.from({ length: limits.leadUpStepsMax + 5 }, (_, index) =>
    calls("search_files", { query: `${index}` }),
  );
  const approval = await asked(world, "x".repeat(limits.leadUpTextCharsMax + 1_200), ...looks, replies([large("A")]));
  const [message, gap, ...steps] = (await backgroundOf(world.finance, approval)).leadUp;
  expect(message.text).toMatch(/^x+\n\[1,200 more characters\]$/);
  expect([gap, steps.length]).toEqual([{ kind: "gap" }, limits.leadUpStepsMax]);
  expect(steps.at(-1).input).toContain(`"${limits.leadUpStepsMax + 4}"`);
});

test("a second refund of one order stands out, whoever made the first", async () => {
  const world = await openShop(largeRefunds);
  await removeActionGuard(world.service);
  const colleague = await world.newcomer("colleague");
  const earlier = [
    refund({ order: "a(1", amount: 50, reason: "A private remark" }),
    refund({ order: "A(12", amount: 50 }),
    refund({ order: "B", amount: 50, reason: "A(1" }),
  ];
  await world.elsewhere(colleague, earlier);
  const { approvals } = await world.park([large("A(1"), large("A(1")]);

  const { related } = await backgroundOf(world.finance, approvals[0]);
  expect(related).toMatchObject({
    total: 2,
    calls: [
      { requester: "colleague@example.com", status: "ok", action: "done", isIdentical: false },
      { requester: "owner@example.com", status: "asking", isIdentical: true },
    ],
  });
  expect(related.calls[0].values).toEqual([
    { name: "order", value: "a(1" },
    { name: "amount", value: 50 },
  ]);
});

test("someone who approves their own call learns only that another person made one, and how it ended", async () => {
  const world = await openShop(
    `${largeRefunds}, { name: own, tool: shop.refund, users: [owner@example.com], effect: ask }`,
  );
  await world.elsewhere(world.other, [refund({ order: "A", amount: 50 })]);
  const { approvals } = await world.park([refund({ order: "A", amount: 50 })]);
  expect((await backgroundOf(world.owner, approvals[0])).related.calls).toMatchObject([
    { requester: null, status: "ok", isIdentical: false, values: [{ name: "order", value: "A" }] },
  ]);
});

test("ids are told from amounts, dates and prose", () => {
  const input = {
    ...{ orderId: 4821, thing: "abc", charge: "ch_7702", to: ["a@example.com"], lines: [{ sku: "lamp", quantity: 2 }] },
    ...{
      amount: 249,
      total: "249",
      fee: "2.50",
      on: "2030-12-31",
      reason: "Charged 2 times",
      currency: "EUR",
      note: null,
    },
  };
  expect(idsOf(input, ["thing"]).map(({ name }) => name)).toEqual(["orderId", "thing", "charge", "to", "lines.sku"]);
});
