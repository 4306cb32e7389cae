import { call, calls, fails, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { drive, endRun } from "./drive";
import { latch, loseLease, openThread, tool } from "./fixture";
import { systemClock } from "./ports";

function stuckTool(effect) {
  const started = latch();
  const signals = [];
  const run = (_, { signal }) => {
    signals.push(signal);
    started.open();
    return new Promise(() => {});
  };
  return { tool: tool("slow", run, { effect }), started: started.opened, signals };
}

test.each([
  ["read", "stopped", "The run was stopped while this call was running"],
  ["outside", "unknown", "may or may not have taken effect"],
])("after a stop inside a slow %s call, the next request is valid and says so", async (effect, status, told) => {
  const slow = stuckTool(effect);
  const thread = await openThread({ tools: [slow.tool, tool("later", slow.tool.run, { effect: "write" })] });
  thread.mock.script(replies([call("slow"), call("later")]), says("Hello."));
  const outcome = thread.ask("Go");
  await slow.started;
  thread.stop();
  expect(await outcome).toBe("stopped");
  expect(slow.signals.map(({ aborted }) => aborted)).toEqual([true]);
  expect(thread.events("call.ended")).toMatchObject([{ status }, { status: "stopped" }]);

  expect(await thread.ask("hi")).toBe("done");
  expect(thread.mock.requests[1].body.messages.at(-1).content).toMatchObject([
    { content: expect.stringContaining(told) },
    { content: expect.stringContaining("before this call ran") },
    { text: expect.stringContaining("The person stopped") },
    { text: "hi" },
  ]);
});

test("a stop closes the socket of a provider that holds back its headers", async () => {
  const thread = await openThread();
  thread.mock.script(says("Never.", { fault: { holdHeaders: true } }));
  const outcome = thread.ask("Go");
  const request = await thread.mock.received(1);
  thread.stop();
  await request.closed;
  expect(await outcome).toBe("stopped");
});

test("a stop in mid-stream keeps the partial text, for the person and for the model, and estimates its cost", async () => {
  const streamed = latch();
  const thread = await openThread({ onDelta: streamed.open });
  thread.mock.script(
    says("The first part. The rest.", { chunkChars: 16, fault: { after: 1, next: "hang" } }),
    says("Yes."),
  );
  const outcome = thread.ask("Go");
  await streamed.opened;
  thread.stop();
  expect(await outcome).toBe("stopped");
  await thread.mock.requests[0].closed;
  const [stopped] = thread.events("request.failed");
  expect(stopped).toMatchObject({ failure: { kind: "stopped" }, partialText: "The first part. ", estimated: true });
  expect(stopped.costMicroUsd).toBeGreaterThan(0);

  await thread.ask("Go on");
  expect(thread.mock.requests[1].body.messages[1].content).toEqual([{ type: "text", text: "The first part. " }]);
});

test("thinking that is stopped is kept for the person, and not sent back", async () => {
  const streamed = latch();
  const thread = await openThread({ onDelta: streamed.open });
  thread.mock.script(
    replies([thinking("Let me see.")], { chunkChars: 6, fault: { after: 1, next: "hang" } }),
    says("Yes."),
  );
  const outcome = thread.ask("Go");
  await streamed.opened;
  thread.stop();
  await outcome;
  await thread.ask("Go on");
  expect(thread.events("request.failed")).toMatchObject([{ partialText: "", partialThinking: "Let me" }]);
  expect(thread.journal.bodies[1]).not.toContain("Let me");
});

test("a stop ends a backoff", async () => {
  const thread = await openThread({ clock: systemClock });
  thread.mock.script(fails(429, { headers: { "retry-after": "290" } }));
  const outcome = thread.ask("Go");
  await expect.poll(() => thread.events("request.failed")).toHaveLength(1);
  thread.stop();
  expect(await outcome).toBe("stopped");
  expect(thread.mock.requests).toHaveLength(1);
});

test("a stop that arrives with the message sends nothing, and the message stays in the history", async () => {
  const thread = await openThread();
  const outcome = thread.ask("Never mind");
  thread.stop();
  expect(await outcome).toBe("stopped");
  expect(thread.mock.requests).toEqual([]);
  thread.mock.script(says("Hello."));
  await thread.ask("hi");
  expect(thread.journal.bodies[0]).toMatch(/Never mind.*The person stopped.*"hi"/);
});

test.each([
  ["read", 1, "ok"],
  ["outside", 0, "unknown"],
])("a %s call that a lost driver left open is repeated %i times", async (effect, repeats, status) => {
  const slow = stuckTool(effect);
  const thread = await openThread({ tools: [slow.tool] });
  thread.mock.script(calls("slow"), says("Done."));
  await loseLease(thread, () => slow.started);
  expect(slow.signals[0].aborted).toBe(true);

  const ran = [];
  thread.ports.tools = [tool("slow", async () => ({ text: `${ran.push(1)}` }), { effect })];
  expect(await drive(thread.ports)).toBe("done");
  expect(ran).toHaveLength(repeats);
  expect(thread.events("call.ended")).toMatchObject([{ status }]);
});

test("a run whose driver was lost can be stopped with no model, keeping the saved text and counting the hold", async () => {
  const thread = await openThread();
  thread.mock.script(says("Saved so far", { chunkChars: 5, fault: { after: 1, next: "hang" } }));
  await loseLease(thread, () => expect.poll(async () => (await thread.journal.load()).partial?.text).toBe("Saved"));
  thread.stop();
  expect(await endRun(thread.journal, { status: "stopped" })).toBe("stopped");
  const [{ holdMicroUsd }] = thread.events("request.started");
  expect(thread.events("request.failed")).toMatchObject([
    { failure: { kind: "stopped" }, partialText: "Saved", costMicroUsd: holdMicroUsd, estimated: true },
  ]);
});
