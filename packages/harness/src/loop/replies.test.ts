import { call, calls, fails, redacted, replies, says, text, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { isAnthropic, latch, openThread } from "./fixture";

const typesOf = (request) => request.body.messages.map(({ content }) => content.map(({ type }) => type).join());
const lastText = (request) => request.body.messages.at(-1).content.at(-1).text;

test.runIf(isAnthropic)(
  "thinking without text, a redacted block and a call go back unchanged and in order",
  async () => {
    const thread = await openThread();
    thread.mock.script(replies([thinking(""), redacted(), call("look", { path: "a" })]), says("Done."), says("Again."));
    await thread.ask("Go");
    await thread.ask("More");
    const natives = thread
      .events("request.replied")[0]
      .blocks.slice(0, 2)
      .map(({ native }) => native.block);
    expect(natives).toEqual([
      { type: "thinking", thinking: "", signature: expect.stringMatching(/.{20}/) },
      { type: "redacted_thinking", data: expect.stringMatching(/.{20}/) },
    ]);
    expect(thread.mock.requests[2].body.messages[1].content).toMatchObject([...natives, { type: "tool_use" }]);
  },
);

test.each([[[]], [[text("")]], [[text("\n")]], [[thinking("Hm."), text(" ")]]])(
  "after the empty reply %j the person can write again",
  async (blocks) => {
    const thread = await openThread();
    thread.mock.script(replies(blocks), says("Here."));
    expect(await thread.ask("Hello")).toBe("done");
    expect(await thread.ask("Hello?")).toBe("done");
    expect(thread.mock.requests[1].body.messages.map(({ role }) => role)).toEqual(["user", "user"]);
  },
);

test("text that is cut off at max_tokens is continued", async () => {
  const thread = await openThread();
  thread.mock.script(says("The first ", { stopReason: "max_tokens" }), says("half."));
  expect(await thread.ask("Go")).toBe("done");
  expect(lastText(thread.mock.requests[1])).toContain("cut off");
});

test.runIf(isAnthropic)("a paused turn is sent back as it came", async () => {
  const thread = await openThread();
  thread.mock.script(says("Working", { stopReason: "pause_turn" }), says("Done."));
  expect(await thread.ask("Go")).toBe("done");
  expect(thread.mock.requests[1].body.messages.at(-1)).toEqual({
    role: "assistant",
    content: [{ type: "text", text: "Working" }],
  });
});

test.each([
  ["refusal", "refusal"],
  // In OpenAI's format, servers end sound replies with words of their own.
  isAnthropic ? ["a_reason_from_the_future", "provider"] : ["PROHIBITED_CONTENT", "refusal"],
])("after the stop reason %s no call runs, and the thread goes on without that reply", async (stopReason, reason) => {
  const thread = await openThread();
  thread.mock.script(replies([text("Well"), call("look")], { stopReason }), says("Fine."));
  expect(await thread.ask("Go")).toBe("failed");
  expect(thread.events("run.ended")).toMatchObject([{ reason }]);
  expect(await thread.ask("Something else")).toBe("done");
  expect(thread.events("call.started")).toEqual([]);
  expect(thread.mock.requests[1].bytes.toString()).not.toContain("Well");
});

test("a retry is a request of its own, waits as long as it is told, and sends the same bytes", async () => {
  const thread = await openThread();
  const broken = says("Half of it", { chunkChars: 4, fault: { after: 1, next: "reset" } });
  thread.mock.script(fails(429, { headers: { "retry-after": "7" } }), fails(529), broken, says("Done."));
  expect(await thread.ask("Go")).toBe("done");
  const [told, second, third] = thread.events("request.failed").map(({ retryInMs }) => retryInMs);
  expect(told).toBe(7000);
  expect([second >= 750 && second <= 1000, third >= 1500 && third <= 2000]).toEqual([true, true]);
  expect(thread.waits).toHaveLength(3);
  expect(thread.journal.bodies).toEqual(Array(4).fill(thread.journal.bodies[0]));
});

test.each([
  ["a provider that stays down", fails(500), 6, "6 times in a row"],
  ["a refused key", fails(401), 1, "The key was refused"],
  ["a wait of an hour", fails(429, { headers: { "retry-after": "3600" } }), 1, "wait 60 minutes"],
])("%s fails the run with advice", async (_, step, requests, advice) => {
  const thread = await openThread();
  thread.mock.respond(() => step);
  expect(await thread.ask("Go")).toBe("failed");
  expect(thread.mock.requests).toHaveLength(requests);
  expect(thread.events("run.ended")).toMatchObject([{ reason: "provider", message: expect.stringContaining(advice) }]);
});

test("a message sent during the final reply is answered in the same run", async () => {
  const thread = await openThread();
  const go = latch();
  thread.mock.script(says("Refunding order 1.", { fault: { after: 1, next: go.opened } }), says("Order 2, then."));
  const outcome = thread.ask("Refund order 1");
  await thread.mock.received(1);
  thread.say("Wrong order!");
  await expect.poll(() => thread.events("message.added")).toHaveLength(2);
  go.open();
  expect(await outcome).toBe("done");
  expect(typesOf(thread.mock.requests[1])).toEqual(["text,text", "text", "text"]);
  expect(lastText(thread.mock.requests[1])).toBe("Wrong order!");
});

test("new instructions leave earlier thinking out from then on, and later thinking in", async () => {
  const thread = await openThread();
  thread.mock.respond(() => replies([thinking("Hm."), text("Yes.")]));
  await thread.ask("One");
  thread.ports.agent.instructions = "Help briefly.";
  await thread.ask("Two");
  await thread.ask("Three");
  expect(thread.events("thread.configured")).toHaveLength(2);
  expect(typesOf(thread.mock.requests[2])).toEqual(["text,text", "text", "text", "thinking,text", "text"]);
});

test("when the provider refuses a signature, the thinking is dropped once and for good", async () => {
  const thread = await openThread();
  const message = "messages.1.content.0: Invalid `signature` in `thinking` block.";
  thread.mock.script(replies([thinking("Hm."), call("look")]), fails(400, { message }), calls("look"), says("Done."));
  expect(await thread.ask("Go")).toBe("done");
  expect(thread.journal.bodies.map((body) => body.includes('"signature"'))).toEqual([false, true, false, false]);
});
