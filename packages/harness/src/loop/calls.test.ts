import { call, calls, replies, says } from "@roundtrip/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../limits";
import { createMask, secretPlaceholder } from "../masking/mask";
import { latch, openThread, tool } from "./fixture";

const lastMessage = (request) => request.body.messages.at(-1).content;

test("reads overlap, writes keep their order, and all results return in one message", async () => {
  const log = [];
  const bothReading = latch();
  const read = tool("read", async ({ path }) => {
    if (log.push(`start ${path}`) === 2) bothReading.open();
    await bothReading.opened;
    if (path === "a") await new Promise(setImmediate);
    log.push(`end ${path}`);
    return { text: `read ${path}` };
  });
  const write = tool(
    "write",
    async ({ path }) => {
      log.push(`start ${path}`);
      await new Promise(setImmediate);
      log.push(`end ${path}`);
      return { text: `wrote ${path}` };
    },
    { effect: "write" },
  );
  const thread = await openThread({ tools: [read, write] });
  const asked = ["read a", "read b", "write c", "write d", "read e"].map((line) => line.split(" "));
  thread.mock.script(replies(asked.map(([name, path]) => call(name, { path }))), says("Done."));

  expect(await thread.ask("Go")).toBe("done");
  expect(log.join()).toBe("start a,start b,end b,end a,start c,end c,start d,end d,start e,end e");
  expect(lastMessage(thread.mock.requests[1]).map(({ content }) => content)).toEqual([
    "read a",
    "read b",
    "wrote c",
    "wrote d",
    "read e",
  ]);
});

test("a step takes two commits", async () => {
  const thread = await openThread();
  const commits = [];
  thread.ports.journal = {
    ...thread.journal,
    async commit(commit) {
      const result = await thread.journal.commit(commit);
      if (result.kind === "saved" && commit.entries.length > 0)
        commits.push(commit.entries.map(({ event }) => event.type));
      return result;
    },
  };
  thread.mock.script(calls("look", { path: "a" }), calls("look", { path: "b" }), says("Done."));
  await thread.ask("Go");
  expect(commits.slice(1)).toEqual([
    ["request.replied", "call.judged", "call.started"],
    ["call.ended", "request.started"],
    ["request.replied", "call.judged", "call.started"],
    ["call.ended", "request.started"],
    ["request.replied", "run.ended"],
  ]);
});

const strict = {
  type: "object",
  properties: { path: { type: "string" }, mode: { enum: ["fast", "slow"] } },
  required: ["path"],
  additionalProperties: false,
};

test.each([
  ["an unknown tool", call("lok"), 'There is no tool named "lok". Use one of: look, hang, crash.'],
  ["a missing argument", call("look"), '"path" is missing'],
  ["a wrong type", call("look", { path: 3 }), '"path" must be string'],
  ["a misspelt argument", call("look", { path: "a", pth: "b" }), '"pth" is not a parameter'],
  ["a value outside its enum", call("look", { path: "a", mode: "x" }), '"mode" must be one of ["fast","slow"]'],
  ["invalid JSON", call("look", "{path: a}"), "not valid JSON"],
  ["arguments that are no object", call("look", "[1]"), "must be a JSON object"],
  ["a timeout", call("hang"), "hang timed out after 0.02 s"],
  ["a thrown error", call("crash"), "crash failed: the disk is full"],
])("%s becomes a result that says what to fix", async (_, block, advice) => {
  const ran = [];
  const thread = await openThread({
    tools: [
      tool("look", async (input) => ({ text: `${ran.push(input)}` }), { inputSchema: strict }),
      tool("hang", () => new Promise(() => {}), { timeoutMs: 20 }),
      tool("crash", () => {
        throw new Error("the disk is full");
      }),
    ],
  });
  thread.mock.script(replies([block]), says("Sorry."));
  expect(await thread.ask("Go")).toBe("done");
  expect(lastMessage(thread.mock.requests[1])).toMatchObject([
    { is_error: true, content: expect.stringContaining(advice) },
  ]);
  expect(ran).toEqual([]);
});

test.each([
  ["no rule", [], { effect: "deny", rule: null }, "no rule lets this person use erase"],
  ["a deny", [{ effect: "allow" }, { effect: "deny", reason: "Not here." }], { rule: { name: "r1" } }, "Not here."],
])("with %s the call does not run, and its verdict is on record", async (_, rules, verdict, told) => {
  const ran = [];
  const thread = await openThread({
    tools: [tool("erase", async () => ({ text: `${ran.push(1)}` }))],
    rules: async () => rules.map((rule, index) => ({ name: `r${index}`, version: 1, tool: "erase", ...rule })),
  });
  thread.mock.script(calls("erase"), says("I may not."));
  await thread.ask("Go");
  expect(ran).toEqual([]);
  expect(thread.events("call.judged")).toMatchObject([{ verdict }]);
  expect(thread.events("call.ended")).toMatchObject([{ status: "denied", text: expect.stringContaining(told) }]);
});

test("a change of rules applies to the next call, while the request's tools stay as they were", async () => {
  let rules = [{ name: "look", version: 1, tool: "look", effect: "allow" }];
  const look = tool("look", async () => {
    rules = [];
    return { text: "seen" };
  });
  const thread = await openThread({ tools: [look, tool("hidden", look.run)], rules: async () => rules });
  thread.mock.script(calls("look"), calls("look"), says("Done."));
  await thread.ask("Go");
  expect(thread.events("call.ended").map(({ status }) => status)).toEqual(["ok", "denied"]);
  expect(thread.mock.requests.map(({ body }) => body.tools.map(({ name }) => name))).toEqual([
    ["look"],
    ["look"],
    ["look"],
  ]);
});

test("a call that was cut off at max_tokens does not run, and the model is told", async () => {
  const ran = [];
  const thread = await openThread({ tools: [tool("write", async () => ({ text: `${ran.push(1)}` }))] });
  thread.mock.script(calls("write", '{"path":"a","content":"x', { stopReason: "max_tokens" }), says("Again."));
  expect(await thread.ask("Go")).toBe("done");
  expect(ran).toEqual([]);
  expect(lastMessage(thread.mock.requests[1])).toMatchObject([
    { is_error: true, content: expect.stringContaining("cut off") },
  ]);
});

test("an id that the model uses twice does not spoil the thread", async () => {
  const thread = await openThread();
  const twice = replies([call("look", { path: "a" }, "same"), call("look", { path: "b" }, "same")]);
  thread.mock.script(twice, twice, says("Done."));
  expect(await thread.ask("Go")).toBe("done");
  expect(thread.events("call.ended").map(({ callId }) => callId)).toEqual(["same", "same_2", "same_3", "same_4"]);
});

test("a 5 MB result is cut, the cut is marked, and the rest is kept", async () => {
  const whole = "0123456789".repeat(500_000);
  const kept = [];
  const thread = await openThread({
    tools: [tool("dump", async () => ({ text: whole }))],
    overflow(callId, text, keptChars) {
      kept.push(text);
      return { change: { path: callId, sha256: "f", bytes: text.length }, advice: `Read on from ${keptChars}.` };
    },
  });
  thread.mock.script(calls("dump"), says("Long."));
  await thread.ask("Go");
  expect(lastMessage(thread.mock.requests[1])[0].content).toBe(
    `${whole.slice(0, 50_000)}\n[Cut: this is the first 50000 of 5000000 characters. Read on from 50000.]`,
  );
  expect(kept).toEqual([whole]);
  expect(thread.events("files.changed")).toHaveLength(1);
});

test("results that fit singly but not together share the reply's room", async () => {
  const thread = await openThread({ tools: [tool("dump", async () => ({ text: "x".repeat(45_000) }))] });
  thread.mock.script(replies([1, 2, 3, 4].map(() => call("dump"))), says("Long."));
  await thread.ask("Go");
  const results = thread.events("call.ended");
  expect(results.map(({ uncutChars }) => uncutChars)).toEqual([undefined, undefined, 45_000, 45_000]);
  expect(results.map(({ text }) => text.replace(/\n\[Cut: .*\]$/, "")).join("").length).toBeLessThanOrEqual(
    limits.replyResultsCharsMax,
  );
});

test("a cut falls between emoji, and NUL and half an emoji reach the model harmlessly", async () => {
  const texts = { long: `a${"😀".repeat(40_000)}`, odd: "a\u0000b \ud83d" };
  const thread = await openThread({ tools: [tool("look", async ({ path }) => ({ text: texts[path] }))] });
  thread.mock.script(replies([call("look", { path: "long" }), call("look", { path: "odd" })]), says("Odd."));
  await thread.ask("Go");
  const [long, odd] = lastMessage(thread.mock.requests[1]);
  expect(long.content.split("\n")[0]).toBe(`a${"😀".repeat(24_999)}`);
  expect(odd.content).toBe("a\u0000b \ufffd");
});

test("a secret is masked before the cut, so that not even its start gets through", async () => {
  const secret = "hunter2-hunter2-hunter2-hunter2";
  const text = `${secret} ${"x".repeat(limits.resultCharsMax - 50)}${secret} and more`;
  const thread = await openThread({ tools: [tool("look", async () => ({ text }))], mask: createMask([secret]) });
  thread.mock.script(calls("look"), says("Done."));
  await thread.ask("Go");
  expect(JSON.stringify(thread.journal.events) + thread.journal.bodies).not.toContain("hunter2");
  expect(thread.events("call.ended")).toMatchObject([{ masked: 1, text: expect.stringContaining(secretPlaceholder) }]);
});

test("a write does not replace a file that a person changed while the model was replying", async () => {
  const write = async ({ path }) => ({ text: "Written.", changes: [{ path, sha256: "tool", bytes: 1 }] });
  const thread = await openThread({ tools: [tool("write", write, { effect: "write" })] });
  thread.mock.respond(() => {
    thread.journal.post({ type: "files.changed", runId: null, changes: [{ path: "a", sha256: "person", bytes: 1 }] });
    thread.mock.script(calls("write", { path: "a" }), says("Done."));
    return replies([call("write", { path: "a" }), call("write", { path: "b" })]);
  });
  await thread.ask("Go");
  expect(thread.events("call.ended").map(({ status }) => status)).toEqual(["error", "ok", "ok"]);
  const changes = thread.events("files.changed").map(({ changes: [{ path, sha256 }] }) => `${path} ${sha256}`);
  expect(changes).toEqual(["a person", "b tool", "a tool"]);
});

test("of seventeen reads, sixteen run side by side and the last one after them", async () => {
  const warned = vi.fn();
  process.on("warning", warned);
  onTestFinished(() => void process.off("warning", warned));
  const allThere = latch();
  let running = 0;
  let most = 0;
  const read = tool("read", async () => {
    most = Math.max(most, ++running);
    if (running === limits.parallelCallsMax) allThere.open();
    await allThere.opened;
    running -= 1;
    return { text: "Read." };
  });
  const thread = await openThread({ tools: [read] });
  const asked = Array.from({ length: 17 }, (_, n) => call("read", { path: `${n}` }));
  thread.mock.script(replies(asked), says("Done."));
  expect(await thread.ask("Go")).toBe("done");
  expect([most, thread.events("call.ended").length]).toEqual([16, 17]);
  expect(warned).not.toHaveBeenCalled();
});
