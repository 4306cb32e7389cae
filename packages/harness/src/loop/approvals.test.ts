import { call, calls, replies, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { drive } from "./drive";
import { openThread, tool } from "./fixture";

const rule = (tool, effect) => ({ name: `${effect} ${tool}`, version: 1, tool, effect });
const refund = (path) => call("shop__refund", { path });

/** Mail is allowed, and refunds ask. */
async function shopThread() {
  const ran = [];
  const acts = (name) => async (input) => ({ text: `${name} #${ran.push(`${name} ${input.path}`)}` });
  const rules = [rule("*", "allow"), rule("shop.refund", "ask")];
  const thread = await openThread({
    tools: [
      tool("mail", acts("mail"), { effect: "outside" }),
      tool("shop__refund", acts("refund"), { effect: "outside", ruleName: "shop.refund" }),
      tool("look", acts("look")),
    ],
    rules: async () => rules,
  });
  return { thread, ran, rules };
}

test("an ask parks the run before the call, and an approval runs it once, without what came before it", async () => {
  const { thread, ran } = await shopThread();
  thread.mock.script(replies([call("mail", { path: "a" }), refund("b"), call("look", { path: "c" })]), says("Done."));
  expect(await thread.ask("Go")).toBe("waiting");
  expect(await drive(thread.ports)).toBe("waiting");
  expect(ran).toEqual(["mail a"]);
  expect(thread.events("call.asked")).toMatchObject([{ tool: "shop.refund", input: '{"path":"b"}' }]);
  expect(thread.events("run.waiting")).toHaveLength(1);

  expect(await thread.decide(1, { decision: "approve" })).toBe("done");
  expect(ran).toEqual(["mail a", "refund b", "look c"]);
  expect(thread.events("call.ended").map(({ action }) => action)).toEqual(["done", "done", undefined]);
});

test("a read that asks does not slip out with the reads before it", async () => {
  const { thread, ran, rules } = await shopThread();
  thread.ports.tools = [...thread.ports.tools, tool("peek", async () => ({ text: `${ran.push("peek")}` }))];
  rules.push(rule("peek", "ask"));
  thread.mock.script(replies([call("look", { path: "a" }), call("peek")]));
  expect(await thread.ask("Go")).toBe("waiting");
  expect(ran).toEqual(["look a"]);
});

test("three asks of one reply are open at once, are decided in any order, and run in the model's", async () => {
  const { thread, ran } = await shopThread();
  thread.mock.script(replies([refund("a"), refund("b"), refund("c")]), says("Done."));
  await thread.ask("Go");
  expect(await thread.decide(3, { decision: "approve", input: '{"path":"less"}', note: "Only half." })).toBe("waiting");
  expect(await thread.decide(2, { decision: "deny", note: "Not b." })).toBe("waiting");
  expect(ran).toEqual([]);
  expect(await thread.decide(1, { decision: "approve" })).toBe("done");

  expect(ran).toEqual(["refund a", "refund less"]);
  const [, asked, answered] = thread.mock.requests[1].body.messages;
  expect(asked.content[2].input).toEqual({ path: "c" });
  expect(answered.content).toMatchObject([
    { content: "refund #1" },
    { content: expect.stringMatching(/declined this call.*Not b\./), is_error: true },
    { content: expect.stringMatching(/used instead: \{"path":"less"\}.*Only half\..*refund #2/s) },
  ]);
});

test.each([
  ["arguments that do not fit", { decision: "approve", input: '{"path":1}' }, "error", "do not fit"],
  ["an expiry", { decision: "expire" }, "denied", "nobody gave one in time"],
])("after %s the call does not run", async (_, answer, status, told) => {
  const { thread, ran } = await shopThread();
  thread.mock.script(replies([refund("a")]), says("No."));
  await thread.ask("Go");
  expect(await thread.decide(1, answer)).toBe("done");
  expect(ran).toEqual([]);
  expect(thread.events("call.ended")).toMatchObject([
    { status, action: "not_started", text: expect.stringContaining(told) },
  ]);
});

test("what was forbidden during the wait does not run, approved or allowed before", async () => {
  const { thread, ran, rules } = await shopThread();
  thread.mock.script(replies([refund("a"), call("mail")]), says("No."));
  await thread.ask("Go");
  rules.push(rule("*", "deny"));
  await thread.decide(1, { decision: "approve" });
  expect(ran).toEqual([]);
  expect(thread.events("call.ended")).toMatchObject([{ status: "denied" }, { status: "denied" }]);
});

test("a message withdraws the open asks, and an answer that comes after it counts for nothing", async () => {
  const { thread, ran } = await shopThread();
  thread.mock.script(replies([refund("a")]), says("Which one, then?"));
  await thread.ask("Go");
  thread.say("Wrong order!");
  expect(await thread.decide(1, { decision: "approve" })).toBe("done");
  expect(ran).toEqual([]);
  expect(thread.mock.requests[1].body.messages.at(-1).content).toMatchObject([
    { content: expect.stringContaining("wrote a message instead") },
    { text: "Wrong order!" },
  ]);
});

test("a message sets off nothing that stood behind the ask which it withdraws, approved or allowed", async () => {
  const { thread, ran } = await shopThread();
  thread.mock.script(
    replies([call("mail", { path: "first" }), refund("a"), refund("b"), call("mail")]),
    says("Right."),
  );
  await thread.ask("Go");
  await thread.decide(2, { decision: "approve" });
  thread.say("Wrong customer!");
  expect(await drive(thread.ports)).toBe("done");
  expect(ran).toEqual(["mail first"]);
  expect(thread.events("call.ended").map(({ status }) => status)).toEqual(["ok", "stopped", "stopped", "stopped"]);
});

test("nobody is asked about a call that a message has already overtaken", async () => {
  const { thread, ran } = await shopThread();
  thread.ports.onDelta = () => thread.say("Wrong order!");
  thread.mock.script(replies([{ type: "text", text: "On it" }, refund("a")], { chunkChars: 99 }), replies([]));
  expect(await thread.ask("Go")).toBe("done");
  expect([ran, thread.events("call.asked")]).toEqual([[], []]);
});

test("a stop at an ask ends the run, and the thread goes on", async () => {
  const { thread, ran } = await shopThread();
  thread.mock.script(calls("shop__refund"), says("Hello."));
  await thread.ask("Go");
  thread.stop();
  expect(await drive(thread.ports)).toBe("stopped");
  expect(thread.events("call.ended")).toMatchObject([{ status: "stopped", action: "not_started" }]);
  expect(await thread.ask("hi")).toBe("done");
  expect(ran).toEqual([]);
});
