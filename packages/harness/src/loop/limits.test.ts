import { calls, fails, replays, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { noBudget } from "../money/budget";
import { totalTokens } from "../money/price";
import { drive } from "./drive";
import { isAnthropic, openThread, tool } from "./fixture";

const agent = (limits) => ({
  name: "a",
  version: 1,
  instructions: "",
  limits: { requests: 50, minutes: 30, ...limits },
});

test("the request limit pauses the run, and resuming grants it afresh", async () => {
  const thread = await openThread({ agent: agent({ requests: 2 }) });
  thread.mock.script(...[1, 2, 3, 4].map((n) => calls("look", { path: `${n}` })), says("Done."));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.mock.requests).toHaveLength(2);
  expect(await thread.resume()).toBe("paused");
  expect(thread.mock.requests).toHaveLength(4);
  expect(await thread.resume()).toBe("done");
  expect(thread.events("run.paused")[0]).toMatchObject({
    reason: "requests",
    message: expect.stringContaining("2 requests"),
  });
});

test("working time pauses the run, and time spent paused does not count", async () => {
  const thread = await openThread({ agent: agent({ minutes: 1 }) });
  thread.ports.tools = [tool("slow", async () => ({ text: `${thread.waits.push(40_000)}` }))];
  thread.mock.script(calls("slow"), calls("slow"), calls("slow"), says("Done."));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.events("run.paused")).toMatchObject([{ reason: "minutes" }]);
  expect(thread.mock.requests).toHaveLength(2);
  thread.waits.push(3_600_000);
  expect(await thread.resume()).toBe("done");
});

test("three identical failing calls earn a note, and five a pause", async () => {
  const thread = await openThread({ tools: [tool("look", async () => ({ text: "Not found.", isError: true }))] });
  const spellings = ['{"path":"a","n":1}', '{ "n": 1, "path": "a" }'];
  thread.mock.respond(() => calls("look", spellings[thread.mock.requests.length % 2]));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.journal.bodies.map((body) => body.split("has failed 3 times").length - 1)).toEqual([0, 0, 0, 1, 1]);
  expect(thread.events("run.paused")).toMatchObject([{ reason: "repeating" }]);
  thread.mock.script(says("I give up."));
  expect(await thread.resume()).toBe("done");
});

test("calls that fail with different arguments, or repeat and succeed, earn neither", async () => {
  const thread = await openThread({
    tools: [tool("look", async ({ path }) => ({ text: "…", isError: path !== "ok" }))],
  });
  thread.mock.script(
    ...[1, 2, 3, 4, 5].flatMap((n) => [calls("look", { path: `${n}` }), calls("look", { path: "ok" })]),
    says("Done."),
  );
  expect(await thread.ask("Go")).toBe("done");
  expect(thread.events("note.added").map(({ kind }) => kind)).toEqual(["date"]);
});

test("a model that is cut off again and again is paused", async () => {
  const thread = await openThread();
  thread.mock.respond(() => says("and so on", { stopReason: "max_tokens" }));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.mock.requests).toHaveLength(5);
});

test("a limit in dollars lowers max_tokens and then pauses, before the money is spent", async () => {
  const thread = await openThread({ agent: agent({ usd: 0.3 }) });
  thread.mock.respond(({ body }) => calls("look", { path: "a" }, { usage: { output_tokens: body.max_tokens } }));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.events("run.paused")).toMatchObject([{ reason: "usd" }]);
  expect(thread.mock.requests.map(({ body }) => body.max_tokens < 16_000)).toEqual([false, true]);
  const spent = thread.events("request.replied").reduce((sum, { costMicroUsd }) => sum + costMicroUsd, 0);
  expect(spent).toBeGreaterThan(240_000);
  expect(spent).toBeLessThanOrEqual(300_000);
});

test("a limit in tokens does the same, and needs no price", async () => {
  const thread = await openThread({ agent: agent({ tokens: 30_000 }) });
  thread.ports.model = { ...thread.ports.model, price: null };
  thread.mock.respond(({ body }) =>
    says("and on", {
      usage: { output_tokens: body.max_tokens },
      stopReason: isAnthropic ? "pause_turn" : "max_tokens",
    }),
  );
  thread.mock.script(calls("look", { path: "a" }, { usage: { output_tokens: 9_000 } }));
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.events("run.paused")).toMatchObject([
    { reason: "tokens", message: expect.stringContaining("30,000 tokens") },
  ]);
  expect(thread.mock.requests.map(({ body }) => body.max_tokens < 16_000)).toEqual([false, true]);
  const spent = thread.events("request.replied").reduce((sum, { usage }) => sum + totalTokens(usage), 0);
  expect(spent).toBeLessThanOrEqual(30_000);
});

test.each([
  ["spent", { spent: 1e6, held: 0 }, "paused", "budget"],
  ["held", { spent: 0, held: 1e6 }, "waiting", "hold"],
])("a budget that is all %s lets go of the run before anything is sent", async (_, standing, status, reason) => {
  const shortage = {
    budget: "week",
    unit: "usd",
    limit: 1e6,
    spent: standing.spent,
    needs: 1,
    roomAt: null,
    isShared: false,
    others: [],
  };
  const caps = async () => [{ name: "week", unit: "usd", limit: 1e6, ...standing }];
  const thread = await openThread({
    budget: { ...noBudget, caps, defer: async () => ({ message: "No room.", shortage }) },
  });
  expect(await thread.ask("Go")).toBe(status);
  expect(thread.events(`run.${status}`)).toMatchObject([{ reason, message: "No room.", shortage }]);
  expect(thread.mock.requests).toEqual([]);
});

test.each([
  ["breaks off", says("Half of it", { fault: { after: 1, next: "reset" } })],
  ["never begins", replays("")],
])("a reply that %s counts against the dollar limit at its worst case", async (_, step) => {
  const thread = await openThread({ agent: agent({ usd: 0.2 }) });
  thread.mock.respond(() => step);
  expect(await thread.ask("Go")).toBe("paused");
  expect(thread.events("request.failed")).toMatchObject([{ estimated: true }]);
});

test("a request that the provider turns down costs nothing against the dollar limit", async () => {
  const thread = await openThread({ agent: agent({ usd: 0.2 }) });
  thread.mock.script(fails(529), fails(529), says("Done."));
  expect(await thread.ask("Go")).toBe("done");
});

test("a hold whose request is overtaken by a message is released", async () => {
  const log = [];
  const thread = await openThread();
  await thread.ask("Warm up", { begun: AbortSignal.abort(), deadline: AbortSignal.abort() });
  thread.mock.script(says("Done."));
  thread.ports.budget = {
    ...noBudget,
    async hold({ request }) {
      if (log.push(`hold ${request}`) === 1) thread.say("One more thing");
      return true;
    },
    release: async ({ request }) => void log.push(`release ${request}`),
  };
  expect(await drive(thread.ports)).toBe("done");
  expect(log).toEqual(["hold 1", "release 1", "hold 1"]);
});
