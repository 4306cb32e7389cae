import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { journalOf, latch, startRun, useCluster } from "./durability-fixtures";

const cluster = useCluster();

const refund = calls("shop__refund", { order_id: 7, reference: "R-7" });
const ship = calls("shop__ship", { order_id: 7, reference: "S-7" });
const lastResultIn = (request) => request.body.messages.at(-1).content.find(({ type }) => type === "tool_result");

test("an action whose worker is killed is unknown to the model and the person, and a repeat needs approval", async () => {
  const { stack, mock, shop, clerk } = cluster;
  mock.script(refund, refund, says("Refunded."));
  shop.script("hold");
  const worker = await stack.startWorker();
  const { runId } = await startRun(clerk);
  await shop.received(1);

  await worker.end("SIGKILL");
  await stack.startWorker();

  const parked = await clerk.runOnce("waiting", runId);
  expect(parked).toMatchObject({
    calls: [{ status: "unknown" }, { status: "asking" }],
    actions: [
      { tool: "shop.refund", outcome: "unknown" },
      { tool: "shop.refund", outcome: "not_started" },
    ],
  });
  expect(lastResultIn(mock.requests[1])).toMatchObject({
    is_error: true,
    content: expect.stringContaining("may or may not have taken effect"),
  });
  expect(shop.requests).toHaveLength(1);

  const { items } = await clerk.json("GET", "/approvals");
  expect(items).toMatchObject([{ runId, tool: "shop.refund", unknownCallId: parked.calls[0].id }]);
  await clerk.json("POST", `/approvals/${items[0].id}`, { decision: "approve" });

  expect(await clerk.runOnce("done", runId)).toMatchObject({
    answer: "Refunded.",
    actions: [{ outcome: "unknown" }, { outcome: "done" }],
  });
  expect(shop.requests).toHaveLength(2);
  expect(shop.requests[1].idempotencyKey).not.toBe(shop.requests[0].idempotencyKey);
});

test("an idempotent action whose worker is killed is sent again under the same key", async () => {
  const { stack, mock, shop, clerk } = cluster;
  mock.script(ship, says("Shipped."));
  shop.script("hold");
  const worker = await stack.startWorker();
  const { runId } = await startRun(clerk);
  const { idempotencyKey, body } = await shop.received(1);

  await worker.end("SIGKILL");
  await stack.startWorker();

  expect(await clerk.runOnce("done", runId)).toMatchObject({ actions: [{ tool: "shop.ship", outcome: "done" }] });
  expect(idempotencyKey).not.toBeNull();
  expect(shop.requests.slice(1)).toMatchObject([{ idempotencyKey, body }]);
});

test("a worker that is frozen past its lease during an action wakes to write nothing and repeat nothing", async () => {
  const { stack, mock, shop, clerk } = cluster;
  const [answer, reply] = [latch<object>(), latch()];
  shop.script((response) => void answer.opened.then((body) => response.end(JSON.stringify(body))));
  mock.script(refund, says("Please check the order.", { fault: { after: 1, next: reply.opened } }));
  const frozen = await stack.startWorker();
  const run = await startRun(clerk);
  await shop.received(1);

  frozen.freeze();
  await stack.startWorker();
  await mock.received(2);
  answer.open({ receipt: "seen only by the frozen worker" });
  const attempt = stack.commits.catch(({ worker }) => worker === frozen, frozen.ended);
  frozen.thaw();

  const { value: commit, release } = await attempt;
  expect(await commit.submit()).toBe(false);
  release();
  // Once it has exited, it has done all that it ever will.
  expect(await frozen.end("SIGTERM")).toBe(0);
  reply.open();

  expect(await clerk.runOnce("done", run.runId)).toMatchObject({ requestCount: 2, actions: [{ outcome: "unknown" }] });
  expect(JSON.stringify(await journalOf(clerk, run))).not.toContain("seen only by the frozen worker");
  expect([shop.requests.length, mock.requests.length]).toEqual([1, 2]);
});

test("Stop ends a run whose worker is dead, with no worker alive, and the thread goes on afterwards", async () => {
  const { stack, mock, shop, clerk } = cluster;
  mock.script(refund, says("Hello."));
  shop.script("hold");
  const worker = await stack.startWorker();
  const { threadId, runId } = await startRun(clerk);
  await shop.received(1);

  await worker.end("SIGKILL");
  await clerk.json("POST", `/runs/${runId}/stop`);

  expect(await clerk.runOnce("stopped", runId)).toMatchObject({ actions: [{ outcome: "unknown" }] });
  expect(stack.workers).toEqual([]);

  await stack.startWorker();
  expect(await clerk.runOnce("done", await clerk.say(threadId, "hi"))).toMatchObject({ answer: "Hello." });
  expect(lastResultIn(mock.requests[1]).content).toContain("may or may not have taken effect");
  expect(shop.requests).toHaveLength(1);
});

// A lease this long outlasts the tests' patience, so a run that goes on was handed over and not recovered.
const longLease = { ROUNDTRIP_LEASE_SECONDS: "600" };

test("a rolling restart in mid-reply and mid-action fails no run, repeats no request and leaves nothing unknown", async () => {
  const { stack, mock, shop, clerk } = cluster;
  const replaced = latch();
  const heldRefund = calls(
    "shop__refund",
    { order_id: 8, reference: "R-8" },
    { fault: { after: 1, next: replaced.opened } },
  );
  mock.script(refund, heldRefund, says("Refunded."), says("Refunded."));
  shop.script((response) => void replaced.opened.then(() => response.end("{}")));
  const old = await stack.startWorker({ ...longLease, ROUNDTRIP_SHUTDOWN_SECONDS: "600" });
  const midAction = await startRun(clerk);
  await shop.received(1);
  const midReply = await startRun(clerk);
  await mock.received(2);

  const exit = old.end("SIGTERM");
  const successor = await stack.startWorker(longLease);
  replaced.open();

  expect(await exit).toBe(0);
  for (const { threadId, runId } of [midAction, midReply]) {
    expect(await clerk.runOnce("done", runId)).toMatchObject({ requestCount: 2, actions: [{ outcome: "done" }] });
    expect(stack.holders.get(threadId).worker.name).toBe(successor.name);
  }
  expect(shop.requests.map(({ url }) => url)).toEqual(["/orders/7/refund", "/orders/8/refund"]);
});

test("a reply that outlasts its worker's deadline is handed over and asked for again", async () => {
  const { stack, mock, clerk } = cluster;
  mock.script(says("Half of it", { fault: { after: 1, next: "hang" } }), says("All of it."));
  const old = await stack.startWorker({ ...longLease, ROUNDTRIP_SHUTDOWN_SECONDS: "1" });
  const run = await startRun(clerk);
  await mock.received(1);

  expect(await old.end("SIGTERM")).toBe(0);
  await stack.startWorker(longLease);

  expect(await clerk.runOnce("done", run.runId)).toMatchObject({ answer: "All of it.", requestCount: 2 });
  const failures = (await journalOf(clerk, run)).filter(({ type }) => type === "request.failed");
  expect(failures).toMatchObject([{ failure: { kind: "handover" } }]);
  expect(mock.requests[1].bytes).toEqual(mock.requests[0].bytes);
});
