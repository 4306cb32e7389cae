import Anthropic from "@anthropic-ai/sdk";
import { afterEach, beforeEach, expect, test } from "vitest";
import { call, type MockAnthropic, redacted, replies, says, startMockAnthropic, text, thinking } from "../index";

let mock: MockAnthropic;
let client: Anthropic;
beforeEach(async () => {
  mock = await startMockAnthropic();
  mock.respond(() => says("Fine."));
  client = new Anthropic({ baseURL: mock.url, apiKey: mock.apiKey, maxRetries: 0 });
});
afterEach(() => mock.close());

const tool = (name) => ({ name, description: "A tool.", input_schema: { type: "object" } });
const send = (body, options?) => client.messages.stream(body, options).finalMessage();

/** Adds a reply that thinks and calls, and the call's result. */
async function step(body, blocks = [thinking("Let me look."), call("look", { zebra: 1, a: 2 })]) {
  mock.script(replies(blocks));
  const { content } = await send(body);
  const result = { type: "tool_result", tool_use_id: content.at(-1).id, content: "A long result." };
  body.messages.push({ role: "assistant", content }, { role: "user", content: [result] });
}

/** Thinking opens messages 1, 3 and 5. */
async function conversation(model = "claude-sonnet-5-6") {
  const body = {
    model,
    max_tokens: 1000,
    thinking: { type: "adaptive", display: "summarized" },
    system: "Be brief.",
    tools: [tool("look"), tool("write")],
    messages: [{ role: "user", content: [{ type: "text", text: "Hi" }] }],
  };
  for (let turn = 0; turn < 3; turn++) await step(body);
  return body;
}

const removeThinking = (body, ...indexes) => indexes.map((index) => body.messages[index].content.shift());
const summarise = (body) => body.messages.splice(0, 5, { role: "user", content: "So far: two looks." });

test.each([
  ["a change to the instructions", (body) => Object.assign(body, { system: "Be brief. It is Friday." })],
  ["adding a tool", (body) => body.tools.push(tool("move"))],
  ["removing a tool", (body) => body.tools.pop()],
  ["rewording a tool", (body) => Object.assign(body.tools[0], { description: "Another tool." })],
  ["trimming an old result", (body) => Object.assign(body.messages[2].content[0], { content: "[trimmed]" })],
  ["dropping an old turn", (body) => body.messages.splice(1, 2)],
  ["a summary with a tail that keeps its thinking", summarise],
  ["normalising a call's input", (body) => Object.assign(body.messages[1].content[1], { input: { zebra: 1 } })],
  ["removing thinking from the middle", (body) => removeThinking(body, 3)],
  [
    "adding a reminder and removing it next turn",
    async (body) => {
      body.messages[6].content.push({ type: "text", text: "Remember the budget." });
      await step(body);
      body.messages[6].content.pop();
    },
  ],
  [
    "putting a removed block back",
    async (body) => {
      const [block] = removeThinking(body, 5);
      await step(body);
      body.messages[5].content.unshift(block);
    },
  ],
])("%s breaks later thinking", async (_name, edit) => {
  const body = await conversation();
  await edit(body);
  await expect(send(body)).rejects.toMatchObject({ status: 400 });
  expect(mock.refused).toEqual([
    expect.stringMatching(/^messages\.\d\.content\.0: Invalid `signature` .* bound to a different conversation\.$/),
  ]);
});

test.each([
  ["appending a message", (body) => body.messages.push({ role: "user", content: "And?" })],
  ["appending a system message", (body) => body.messages.push({ role: "system", content: "It is Friday." })],
  ["reordering tools", (body) => body.tools.reverse()],
  ["adding a deferred tool", (body) => body.tools.push({ ...tool("move"), defer_loading: true })],
  ["a summary with nothing kept", (body) => body.messages.splice(0, 7, { role: "user", content: "So far: looks." })],
  ["a summary with a tail stripped of thinking", (body) => [summarise(body), removeThinking(body, 1)]],
  ["a fork", (body) => body.messages.splice(5, 2, { role: "user", content: "Try another way." })],
  ["reordering JSON keys", (body) => Object.assign(body.messages[1].content[1], { input: { a: 2, zebra: 1 } })],
  ["a string in place of one text block", (body) => Object.assign(body.messages[0], { content: "Hi" })],
  ["a new breakpoint", (body) => Object.assign(body.messages[2].content[0], { cache_control: { type: "ephemeral" } })],
  ["removing the oldest thinking", (body) => removeThinking(body, 1)],
  ["removing the newest thinking", (body) => removeThinking(body, 5)],
  ["removing all thinking", (body) => removeThinking(body, 1, 3, 5)],
  ["another model", (body) => Object.assign(body, { model: "claude-opus-5-6", system: "Be thorough." })],
  ["another effort and limit", (body) => Object.assign(body, { output_config: { effort: "low" }, max_tokens: 50 })],
  ["switching tools off", (body) => Object.assign(body, { tool_choice: { type: "none" } })],
  ["another display", (body) => Object.assign(body.thinking, { display: "omitted" })],
])("%s is safe, on this request and the next", async (_name, edit) => {
  const body = await conversation();
  edit(body);
  await step(body);
  await send(body);
  expect(mock.refused).toEqual([]);
});

test.each([
  ["edited thinking", (blocks) => Object.assign(blocks[0], { thinking: "Edited." }), "Invalid `signature`"],
  ["a cut signature", (blocks) => Object.assign(blocks[0], { signature: blocks[0].signature.slice(4) }), "Invalid"],
  ["duplicated thinking", (blocks) => blocks.unshift(blocks[0]), "cannot be modified"],
  ["merged replies", (blocks, body) => blocks.unshift(...removeThinking(body, 3)), "cannot be modified"],
])("%s is refused even by a model that does not bind signatures", async (_name, edit, message) => {
  const body = await conversation("claude-opus-5");
  edit(body.messages[5].content, body);
  await expect(send(body)).rejects.toThrow(message);
});

test("Opus 5 does not check the history", async () => {
  const body = await conversation("claude-opus-5");
  await send({ ...body, system: "Be thorough." });
  expect(mock.refused).toEqual([]);
});

test("drop_block lets an edited history through, for one request", async () => {
  const body = { ...(await conversation()), system: "Be thorough." };
  const dropping = { ...body.thinking, block_binding: { prefix_mismatch_behavior: "drop_block" } };
  await send(
    { ...body, thinking: dropping },
    { headers: { "anthropic-beta": "thinking-binding-controls-2026-08-01" } },
  );
  await expect(send(body)).rejects.toThrow("bound to a different conversation");
});

test("empty, redacted and interleaved thinking must come back in order", async () => {
  const body = await conversation();
  await step(body, [thinking(""), redacted(), text("Looking."), thinking("Now."), call("look")]);
  await send(body);
  const blocks = body.messages[7].content;
  blocks.splice(0, 2, blocks[1], blocks[0]);
  await expect(send(body)).rejects.toThrow("messages.7.content.0: Invalid `data` in `redacted_thinking` block");
});
