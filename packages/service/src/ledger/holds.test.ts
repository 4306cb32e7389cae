import { calls, fails, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { getRun, resumeRun, stopRun } from "../runs/operations";
import { deleteThread } from "../threads/operations";
import { openLedger } from "./world-fixture";

test("with $1 left, ten simultaneous requests of $0.60 spend at most $1", async () => {
  const world = await openLedger({ user: "owner@example.com", window: "day", usd: 1 });
  await world.setModels("{ id: claude-sonnet-5-6, usdPerMillionTokens: { input: 0, output: 37.5 } }");
  world.mock.respond(({ body }) => says("Done.", { usage: { output_tokens: body.max_tokens } }));
  const runs = await Promise.all(Array.from({ length: 10 }, () => world.start()));
  await Promise.all([world.startWorker(), world.startWorker()]);

  const statuses = async () => (await Promise.all(runs.map(world.run))).map(({ status }) => status).sort();
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(["done", "done", ...Array(8).fill("paused")]);
  expect(world.mock.requests.map(({ body }) => body.max_tokens)).toEqual([16_000, 10_666]);
  expect(await world.standing()).toMatchObject({ spent: 999_975, held: 0 });
});

test("a model with no price is refused under a cap in dollars, with the fix, and runs once it has one", async () => {
  const world = await openLedger({ window: "day", usd: 1 });
  await world.setModels("{ id: claude-sonnet-5-6 }, { id: claude-sonnet-9 }");
  await world.apply("agents: [{ name: helper, model: mock/claude-sonnet-9 }]");
  await world.startWorker();
  const runId = await world.send("Hello");
  expect(await world.settled(runId)).toMatchObject({
    ...{ status: "paused", reason: "budget", requestCount: 0 },
    message: expect.stringMatching(/mock\/claude-sonnet-9 has no price.*Admin, Prices/),
  });

  world.mock.script(says("Hi."));
  await world.setModels("{ id: claude-sonnet-9, usdPerMillionTokens: { input: 1, output: 1 } }");
  await world.reaches(runId, "done");
});

test("five holds of $1 that cost a cent each make a sixth request wait, at full length and with no worker", async () => {
  const world = await openLedger({ window: "week", usd: 5 });
  await world.setModels("{ id: claude-sonnet-5-6, usdPerMillionTokens: { input: 0, output: 62.5 } }");
  const gate = world.holdReplies(() => says("Done.", { usage: { output_tokens: 160 } }));
  await world.startWorker();
  await Promise.all(Array.from({ length: 5 }, () => world.start()));
  await expect.poll(() => world.mock.requests.length, { timeout: 30_000 }).toBe(5);

  const sixth = await world.send("Hello");
  expect(await world.settled(sixth)).toMatchObject({ status: "waiting", reason: "hold" });
  expect(await world.standing()).toMatchObject({ spent: 0, held: 5_000_000 });
  expect(await world.service.db.journal.findUnique({ where: { threadId: world.threadId } })).toMatchObject({
    leaseUntil: null,
  });
  await expect(resumeRun.call(world.owner, { runId: sixth })).rejects.toMatchObject({ code: "conflict" });

  gate.open();
  await world.reaches(sixth, "done");
  expect(world.mock.requests[5].body.max_tokens).toBe(16_000);
  await expect.poll(world.standing).toMatchObject({ spent: 60_000, held: 0 });
});

test("a stop after 200 streamed tokens is charged as an estimate, well under its hold", async () => {
  const world = await openLedger({ window: "month", usd: 5 });
  world.mock.script(says("word".repeat(400), { chunkChars: 800, fault: { after: 1, next: "hang" } }));
  const frames = await world.watch();
  await world.startWorker();
  const runId = await world.send("Write");
  await expect.poll(() => frames.some(({ type }) => type === "text.delta"), { timeout: 30_000 }).toBe(true);
  await stopRun.call(world.owner, { runId });
  const { costMicroUsd } = await world.reaches(runId, "stopped");

  const [charge, ...others] = await world.charges();
  expect(others).toEqual([]);
  expect(charge).toMatchObject({ estimated: true, microUsd: BigInt(costMicroUsd) });
  expect(charge.output).toBeGreaterThanOrEqual(200);
  expect(charge.output).toBeLessThan(16_000);
  expect(await world.standing()).toMatchObject({ spent: costMicroUsd, held: 0 });
});

test("every request has its own charge, retries included, also where no budget applies", async () => {
  const world = await openLedger();
  const person = await world.newcomer("ann", { groups: ["sales", "support"] });
  world.mock.script(fails(529), calls("list_dir", { path: "." }), says("Done."));
  await world.startWorker();
  const runId = await world.start(person);
  const { costMicroUsd } = await world.reaches(runId, "done");

  const charges = await world.charges();
  expect(charges.map(({ request, microUsd }) => [request, microUsd > 0])).toEqual([
    [1, false],
    [2, true],
    [3, true],
  ]);
  expect(charges[2]).toMatchObject({
    ...{ personId: person.person.id, groups: ["sales", "support"], agent: "helper", model: "mock/claude-sonnet-5-6" },
    price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5 },
    output: BigInt(world.mock.requests[2].usage.output_tokens),
    estimated: false,
  });
  await world.setBudget({ group: "sales", window: "week", usd: 1 });
  expect(await world.standing(person)).toMatchObject({ account: "group:sales", spent: costMicroUsd, held: 0 });
});

test("a dead worker's request is charged in full, as an estimate, and its retry by itself", async () => {
  const world = await openLedger({ window: "day", usd: 5 });
  world.mock.script(says("Never", { fault: { after: 1, next: "hang" } }), says("Done."));
  await world.startWorker();
  const runId = await world.send("Hello");
  await expect.poll(() => world.mock.requests.length, { timeout: 30_000 }).toBe(1);
  const { held } = await world.standing();
  await world.service.pool.query("UPDATE journals SET epoch = epoch + 1, lease_until = now()");

  const { costMicroUsd } = await world.reaches(runId, "done");
  expect(await world.charges()).toMatchObject([{ microUsd: BigInt(held), estimated: true }, { estimated: false }]);
  expect(await world.standing()).toMatchObject({ spent: costMicroUsd, held: 0 });
});

test("deleting a thread frees no money: its charges stay, and its open request is charged in full", async () => {
  const world = await openLedger({ window: "day", usd: 5 });
  world.mock.script(calls("list_dir", { path: "." }), says("Never", { fault: { after: 1, next: "hang" } }));
  await world.startWorker();
  const runId = await world.send("Hello");
  await expect.poll(() => world.mock.requests.length, { timeout: 30_000 }).toBe(2);
  const { spent, held } = await world.standing();
  await deleteThread.call(world.owner, { threadId: world.threadId });

  await expect(getRun.call(world.owner, { runId })).rejects.toMatchObject({ code: "not_found" });
  await expect.poll(world.standing, { timeout: 30_000 }).toMatchObject({ spent: spent + held, held: 0 });
  expect(await world.charges()).toMatchObject([{ estimated: false }, { estimated: true, output: 16_000n }]);
});

test("a hold whose worker was replaced before it could send is freed, not charged", async () => {
  const world = await openLedger({ window: "day", usd: 5 });
  let heldThen = 0;
  await world.startWorker((ports) => ({
    ...ports,
    budget: {
      ...ports.budget,
      async hold(...given) {
        const fits = await ports.budget.hold(...given);
        heldThen = (await world.standing()).held;
        await world.service.pool.query("UPDATE journals SET epoch = epoch + 1, lease_until = NULL");
        await stopRun.call(world.owner, { runId: given[0].runId });
        return fits;
      },
    },
  }));
  await world.reaches(await world.send("Hello"), "stopped");
  expect(heldThen).toBeGreaterThan(160_000);
  await expect.poll(world.standing, { timeout: 30_000 }).toMatchObject({ spent: 0, held: 0 });
  expect(world.mock.requests).toEqual([]);
});

test("the demo runs under a budget of zero, and is charged nothing", async () => {
  const world = await openLedger({ window: "day", usd: 0 });
  await world.startWorker();
  const { costMicroUsd } = await world.reaches(await world.start(world.owner, "demo"), "done");
  expect(costMicroUsd).toBeGreaterThan(0);
  expect(await world.charges()).toEqual([]);
  expect(await world.service.db.hold.count()).toBe(0);
});
