import { call, calls, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { resumeRun, stopRun } from "../runs/operations";
import { spend } from "./fixture";
import { takeHold } from "./holds";
import { wakeRunsWithRoom } from "./waking";
import { openLedger } from "./world-fixture";

const topUp = ({ service }, account) =>
  service.db.topUp.create({
    data: { budgetName: "cap", account, amount: 1e6, unit: "usd", grantedAt: new Date(), expiresAt: new Date(4e12) },
  });

test.each([
  ["its cap is raised", (world) => world.setBudget({ group: "sales", window: "day", usd: 2 })],
  ["its budget is removed", (world) => world.service.db.budget.deleteMany()],
  ["its account is topped up", (world) => topUp(world, "group:sales")],
  ["its person leaves the group", (world) => world.service.db.user.updateMany({ data: { groups: [] } })],
])("a run that paused halfway goes on by itself, with nothing lost, when %s", async (_, makeRoom) => {
  const world = await openLedger({ group: "sales", window: "day", usd: 0.18 });
  await world.service.db.user.updateMany({ data: { groups: ["sales"] } });
  await world.upload("note.txt", "the figure is 42");
  world.mock.script(calls("read_file", { path: "note.txt" }, { usage: { output_tokens: 14_000 } }), says("42."));
  await world.startWorker();
  const runId = await world.send("Hello");
  expect(await world.reaches(runId, "paused")).toMatchObject({ reason: "budget", calls: [{ status: "ok" }] });

  await topUp(world, "group:other");
  await wakeRunsWithRoom(world.service);
  expect((await world.events()).at(-1).type).toBe("run.paused");
  await makeRoom(world);
  expect(await world.reaches(runId, "done")).toMatchObject({ answer: "42.", requestCount: 2 });
  expect(world.mock.requests[1].bytes.toString()).toContain("the figure is 42");
  await expect.poll(() => world.service.db.budgetWait.count()).toBe(0);
});

test.each([
  ["being woken", () => {}],
  ["a message while a budget has it paused", (world) => world.send("Go on")],
  ["resuming while a budget has it paused", (world, runId) => resumeRun.call(world.owner, { runId })],
])("%s does not grant the run's own limits afresh", async (_, meanwhile) => {
  const world = await openLedger({ window: "day", usd: 0.18 });
  await world.apply(
    "agents: [{ name: helper, model: mock/claude-sonnet-5-6, tools: [files], limits: { requests: 2 } }]",
  );
  world.mock.respond(() => calls("list_dir", { path: "." }, { usage: { output_tokens: 14_000 } }));
  await world.startWorker();
  const runId = await world.send("Hello");
  expect(await world.reaches(runId, "paused")).toMatchObject({ reason: "budget", requestCount: 1 });
  await meanwhile(world, runId);
  await world.setBudget({ window: "day", usd: 50 });
  await expect.poll(() => world.run(runId)).toMatchObject({ status: "paused", reason: "requests", requestCount: 2 });
});

test("all budgets hold at once, and a pause names the one that frees last, then the next", async () => {
  const world = await openLedger({ name: "daily", eachUser: true, window: "day", usd: 1 });
  await world.setBudget({ name: "monthly", window: "month", tokens: 100_000 });
  await world.setBudget({ name: "not-theirs", user: "other@example.com", window: "day", usd: 0 });
  world.setTime("2027-01-05T12:00Z");
  await spend(world.owner, { microUsd: 1_000_000, cacheRead: 99_000 });
  await world.startWorker();
  const runId = await world.send("Hello");
  expect((await world.reaches(runId, "paused")).message).toContain('"monthly" has 1,000 tokens left');
  await world.setBudget({ name: "monthly", window: "month", tokens: 1_000_000 });
  await expect.poll(async () => (await world.run(runId)).message).toContain('"daily" has $0.00 left');
  expect(world.mock.requests).toEqual([]);
});

test("a budget for each member leaves the others their own, and a shared one does not", async () => {
  const world = await openLedger({ group: "sales", eachUser: true, window: "day", usd: 1 });
  const [ann, bob] = await Promise.all(["ann", "bob"].map((name) => world.newcomer(name, { groups: ["sales"] })));
  await spend(ann, { microUsd: 1_000_000 });
  world.mock.respond(() => says("Hi."));
  await world.startWorker();
  await world.reaches(await world.start(ann), "paused");
  await world.reaches(await world.start(bob), "done");
  await world.setBudget({ group: "sales", window: "day", usd: 1 });
  await world.reaches(await world.start(bob), "paused");
  await world.reaches(await world.start(world.owner), "done");
});

test("a budget of zero lets nothing through, and says that waiting will not help", async () => {
  const world = await openLedger({ window: "5h", usd: 0 });
  await world.startWorker();
  const runId = await world.send("Hello");
  expect((await world.reaches(runId, "paused")).message).toMatch(/\$0\.00 left of \$0\.00.*only when an admin/);
  expect(await stopRun.call(world.owner, { runId })).toMatchObject({ status: "stopped", requestCount: 0 });
  await expect.poll(() => world.service.db.budgetWait.count()).toBe(0);
});

test("a small request does not overtake a large one that waits, unless that is stopped", async () => {
  const world = await openLedger({ window: "day", usd: 1.2 });
  const sized = (id, output) => `{ id: claude-${id}, usdPerMillionTokens: { input: 0, output: ${output} } }`;
  await world.setModels(`${sized("sonnet-5-6", 62.5)}, ${sized("haiku-5-5", 1)}`);
  await world.apply("agents: [{ name: small, model: mock/claude-haiku-5-5 }]");
  world.holdReplies(() => says("Hi."));
  await world.startWorker();
  await world.start();
  await expect.poll(() => world.mock.requests.length).toBe(1);
  const large = await world.start();
  await world.reaches(large, "waiting");
  const small = await world.start(world.other, "small");
  await world.reaches(small, "waiting");

  await stopRun.call(world.owner, { runId: large });
  await expect.poll(() => world.mock.requests.at(-1).body.model).toBe("claude-haiku-5-5");
});

test("a request that could never fit holds nobody up", async () => {
  const world = await openLedger({ window: "day", usd: 0.2 });
  await world.setModels("{ id: claude-sonnet-5-6 }, { id: claude-fable-5 }");
  await world.apply("agents: [{ name: large, model: mock/claude-fable-5 }]");
  world.mock.script(says("Hi."));
  await world.startWorker();
  await world.reaches(await world.start(world.other, "large"), "paused");
  await world.reaches(await world.start(), "done");
});

test("a nearly spent budget moves a run to its cheaper model between two requests, at that model's price", async () => {
  const world = await openLedger({ window: "week", usd: 10, cheaperModel: "mock/claude-haiku-5-5" });
  await world.setModels("{ id: claude-sonnet-5-6 }, { id: claude-haiku-5-5 }");
  await spend(world.other, { microUsd: 8_990_000 });
  world.mock.script(
    replies([thinking("Look first."), call("list_dir", { path: "." })], { usage: { output_tokens: 1_000 } }),
    says("Hi."),
  );
  await world.startWorker();
  const runId = await world.send("Hello");
  await world.reaches(runId, "done");

  expect(world.mock.requests.map(({ body }) => body.model)).toEqual(["claude-sonnet-5-6", "claude-haiku-5-5"]);
  const started = (await world.events()).filter(({ type }) => type === "request.started");
  expect(started.map(({ movedBy }) => movedBy)).toEqual([undefined, "cap"]);
  expect((await world.charges()).filter((charge) => charge.runId === runId)).toMatchObject([
    { model: "mock/claude-sonnet-5-6", price: { output: 10 } },
    { model: "mock/claude-haiku-5-5", price: { output: 0.5 } },
  ]);
});

test("a paused run whose model has become dearer keeps nothing back at the old price", async () => {
  const world = await openLedger({ window: "day", usd: 1 });
  const priced = (output) => `{ id: claude-sonnet-5-6, usdPerMillionTokens: { input: 0, output: ${output} } }`;
  await world.setModels(`${priced(75)}, { id: claude-haiku-5-5 }`);
  await world.apply("agents: [{ name: small, model: mock/claude-haiku-5-5 }]");
  world.setTime("2027-01-05T12:00Z");
  await spend(world.owner, { microUsd: 900_000 });
  world.mock.script(says("Hi."));
  await world.startWorker();
  const dear = await world.start();
  await world.reaches(dear, "paused");

  await world.setModels(`${priced(300)}, { id: claude-haiku-5-5 }`);
  await expect.poll(async () => (await world.run(dear)).message).toContain("could take $1.23");
  world.setTime("2027-01-07T12:00Z");
  await world.reaches(await world.start(world.other, "small"), "done");
});

test("one person's backlog stands in front of their own runs, and only its first in front of another's", async () => {
  const world = await openLedger({ window: "day", usd: 0 });
  world.holdReplies(() => says("Hi."));
  await world.startWorker(undefined, { runsPerPerson: 1 });
  world.service.settings.runsPerPerson = 1;
  const backlog = [];
  for (let n = 0; n < 8; n++) backlog.push((await world.reaches(await world.start(), "paused")).id);
  await world.setBudget({ window: "day", usd: 0.7 });
  await expect.poll(() => world.mock.requests.length).toBe(1);

  await world.start(world.other);
  await expect.poll(() => world.mock.requests.length).toBe(2);
  const messages = () => Promise.all(backlog.map(async (runId) => (await world.run(runId)).message ?? ""));
  await expect.poll(async () => (await messages()).join()).not.toContain("$0.00 left of $0.00");
});

test("a run that is still paused when its time has come says when the next is, once", async () => {
  const world = await openLedger({ window: "day", usd: 1 });
  world.setTime("2027-01-05T12:00Z");
  await spend(world.owner, { microUsd: 1_000_000 });
  await world.startWorker();
  const runId = await world.send("Hello");
  expect((await world.reaches(runId, "paused")).message).toContain("January 6");

  await spend(world.other, { microUsd: 1_000_000, at: new Date("2027-01-06T00:00Z") });
  world.setTime("2027-01-06T00:01Z");
  await expect.poll(async () => (await world.run(runId)).message).toContain("January 7");
  await wakeRunsWithRoom(world.service);
  expect((await world.events()).filter(({ type }) => type === "run.woken")).toHaveLength(1);
});

test("a hold that reaches the database after its run has paused does not cost the run its place", async () => {
  const world = await openLedger({ window: "day", usd: 0 });
  await world.startWorker();
  const runId = await world.send("Hello");
  await world.reaches(runId, "paused");
  const lease = await world.service.db.journal.findUniqueOrThrow({ where: { threadId: world.threadId } });
  const claim = { runId, request: 1, person: world.owner.person, lease };
  const meters = [{ budget: { name: "cap", window: "day", usd: 1 }, account: "everyone" }];
  const need = { inputTokens: 1, maxTokens: 1, price: null };
  expect(await takeHold(world.service.pool, claim, need, meters, { now: Date.now(), timeZone: "UTC" })).toBe(true);

  world.mock.script(says("Hi."));
  await world.setBudget({ window: "day", usd: 1 });
  await world.reaches(runId, "done");
});
