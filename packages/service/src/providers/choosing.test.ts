import { call, calls, fails, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { myBudgets } from "../budgets/mine";
import { exportThread } from "../exchange/export-thread";
import { importThread } from "../exchange/import";
import { forkRun, getForkOptions } from "../forks/operations";
import { getSentRequest } from "../inspect/request";
import { getRequestBody } from "../requests/operations";
import { stopRun } from "../runs/operations";
import { sendMessage } from "../threads/messages";
import { createThread, getThread, pickModel } from "../threads/operations";
import { claude, openTwoProviders } from "./fixture";

/** Waits between attempts take no time. */
function quickly(ports) {
  let slept = 0;
  async function sleep(ms) {
    slept += ms;
  }
  return { ...ports, clock: { now: () => Date.now() + slept, sleep } };
}

test("a thread moves to another provider and back, and every request stays exact and readable", async () => {
  const { owner, threadId, mock, home, ...world } = await openTwoProviders();
  await world.startWorker();
  mock.script(replies([thinking("Claude's own."), call("list_dir", { path: "." })]), says("Empty."), says("Back."));
  home.script(replies([thinking("Again."), call("list_dir", { path: "." })]), says("Still empty."));
  await world.settled(await world.send("Look"));
  await pickModel.call(owner, { threadId, model: "home/small", effort: "high" });
  const runId = await world.send("Look again");
  expect(await world.settled(runId)).toMatchObject({ status: "done", answer: "Still empty." });
  await pickModel.call(owner, { threadId });
  expect(await world.settled(await world.send("Thanks"))).toMatchObject({ answer: "Back." });

  expect(home.requests[0].chat).toMatchObject({ model: "small", reasoning_effort: "high" });
  expect(home.requests[0].bytes.toString()).not.toContain("Claude's own");
  expect(Buffer.from(await getRequestBody.call(owner, { runId, n: 2 }))).toEqual(home.requests[1].bytes);
  const { blocks, since } = await getSentRequest.call(owner, { runId, n: 2 });
  expect(blocks.slice(-4).map(({ kind }) => kind)).toEqual(["message", "thinking", "call", "result"]);
  expect([since.cacheBreak, since.blocks.map(({ kind }) => kind)]).toEqual([null, Array(3).fill("appended")]);

  const chunks = [];
  for await (const text of (await exportThread.call(owner, { threadId, format: "jsonl" })).text(
    new AbortController().signal,
  ))
    chunks.push(text);
  await expect(importThread.call(owner, { content: Buffer.from(chunks.join("")) })).resolves.toBeDefined();
});

test("a pick is refused with what can be picked", async () => {
  const { owner, threadId, apply, send } = await openTwoProviders();
  const pick = (input) => pickModel.call(owner, { threadId, ...input });
  await expect(pick({ model: "home/smal" })).rejects.toThrow(`You can pick ${claude}, home/small.`);
  await expect(pick({ model: "demo/demo-script" })).rejects.toThrow("does not allow");
  await expect(pick({ model: "home/large" })).rejects.toMatchObject({ code: "forbidden" });
  await expect(pick({ model: "home/small", effort: "max" })).rejects.toThrow("one of low, high");
  await expect(createThread.call(owner, { agent: "helper", model: "home/large" })).rejects.toMatchObject({
    code: "forbidden",
  });

  await pick({ model: "home/small" });
  await apply(`agents: [{ name: helper, model: ${claude} }]`);
  expect((await getThread.call(owner, { threadId })).agent).toMatchObject({
    model: "home/small",
    choices: [{ model: claude }],
  });
  await expect(send("Hello"), "it does not move by itself").rejects.toThrow("no longer allows. Pick another model.");
  await pick({ model: claude });
  await send("Hello");
});

test("a model's groups hold for the agent's own, its fallback, a budget's cheaper one and a fork", async () => {
  const world = await openTwoProviders({ model: "home/large", models: [], fallbackModel: "home/small" });
  const { owner, home, threadId, apply } = world;
  await world.startWorker(quickly);
  await expect(world.send("Hello")).rejects.toThrow("home/large is not open to you");

  await apply(`
    agents: [{ name: helper, model: home/large, models: [home/small], fallbackModel: home/large2 }]
    providers:
      - name: home
        preset: vllm
        baseUrl: "${home.url}"
        models:
          - { id: small, usdPerMillionTokens: { input: 1, output: 2 } }
          - { id: large, groups: [research] }
          - { id: large2, groups: [research] }
    budgets: [{ name: tight, window: day, usd: 0.001, cheaperModel: home/large }]`);
  await expect(world.send("Hello"), "a thread does not move by itself").rejects.toThrow("Pick another");
  const fresh = { threadId: (await createThread.call(owner, { agent: "helper" })).id };
  expect((await getThread.call(owner, fresh)).agent).toMatchObject({
    model: "home/small",
    choices: [{ model: "home/small" }],
  });
  await pickModel.call(owner, { threadId });
  const runId = await world.send("Hello");
  expect(await world.settled(runId), "the free model is not its way out").toMatchObject({
    status: "paused",
    reason: "budget",
  });

  home.respond(() => fails(503));
  await apply("budgets: [{ name: tight, window: day, usd: 100 }]");
  await expect.poll(() => world.run(runId)).toMatchObject({ status: "failed", requestCount: 6 });
  expect(new Set(home.requests.map(({ chat }) => chat.model))).toEqual(new Set(["small"]));
  expect((await world.events()).filter(({ type }) => type === "run.paused")).toHaveLength(1);
  await expect(forkRun.call(owner, { runId, request: 1, model: "home/large" })).rejects.toThrow("not open to you");
});

test("someone in the group gets the model", async () => {
  const world = await openTwoProviders({ model: "home/large" });
  const researcher = await world.newcomer("rae", { groups: ["research"] });
  await world.startWorker();
  world.home.script(says("Hello."));
  const { id: threadId } = await createThread.call(researcher, { agent: "helper" });
  await sendMessage.call(researcher, { threadId, text: "Hi" });
  expect((await world.home.received(1)).chat.model).toBe("large");
});

test("a fork sends its request to the model that it went to, and a member's stays within the agent's models", async () => {
  const { owner, other, threadId, home, ...world } = await openTwoProviders({ model: "home/small", models: [claude] });
  await world.startWorker();
  home.respond(() => says("Yes."));
  await pickModel.call(owner, { threadId, effort: "low" });
  const runId = await world.send("Hello");
  await world.settled(runId);
  await pickModel.call(owner, { threadId, model: claude });
  await world.settled((await forkRun.call(owner, { runId, request: 1 })).runId);
  expect(home.requests[1].bytes).toEqual(home.requests[0].bytes);

  const elsewhere = { runId, request: 1, model: "demo/demo-script" };
  await expect(forkRun.call(owner, elsewhere)).rejects.toThrow("The agent does not allow");
  expect((await getForkOptions.call(owner, elsewhere)).models).toEqual(["home/small", claude]);
  await expect(forkRun.call(other, elsewhere)).resolves.toBeDefined();

  await world.apply(`agents: [{ name: helper, model: ${claude} }]`);
  for (const model of [undefined, "home/small"])
    await expect(forkRun.call(owner, { runId, request: 1, model }), "nor to one of an old version").rejects.toThrow(
      "does not allow home/small",
    );
});

test("the fallback's requests are held and charged at its own price, and Stop reaches it", async () => {
  const { owner, mock, home, ...world } = await openTwoProviders({ fallbackModel: "home/small" });
  await world.apply("budgets: [{ name: all, window: day, usd: 10 }]");
  await world.startWorker(quickly);
  mock.respond(() => fails(529));
  const usage = { input_tokens: 1_000, output_tokens: 100 };
  home.script(
    calls("list_dir", { path: "." }, { usage }),
    says("Half of it", { chunkChars: 4, fault: { after: 1, next: "hang" } }),
  );
  const runId = await world.send("Look");
  const open = await home.received(2);
  expect(await world.run(runId)).toMatchObject({ costMicroUsd: 1_200 });
  expect((await myBudgets.call(owner)).items).toMatchObject([
    { spent: 1_200, held: expect.toSatisfy((held) => held > 32_000) },
  ]);

  await stopRun.call(owner, { runId });
  await open.closed;
  const stopped = await world.settled(runId);
  expect([stopped.status, stopped.costMicroUsd > 1_200]).toEqual(["stopped", true]);
  expect((await myBudgets.call(owner)).items).toMatchObject([{ spent: stopped.costMicroUsd, held: 0 }]);
});

test.each([
  [{ models: ["home/smal"] }, "home/smal is not connected"],
  [{ fallbackModel: claude }, "must be another model"],
  [{ model: "home/large", effort: "high" }, "home/large takes no effort"],
])("an agent with %j is refused", async (agent, message) => {
  await expect(openTwoProviders(agent)).rejects.toThrow(message);
});
