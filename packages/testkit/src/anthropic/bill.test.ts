import Anthropic from "@anthropic-ai/sdk";
import { expect, onTestFinished, test } from "vitest";
import { fails, replies, says, startMockAnthropic, text, thinking } from "../index";

/** 100 tokens at the typical density. */
const question = { role: "user", content: "word".repeat(100) };
const request = { model: "claude-sonnet-5-6", max_tokens: 1000, messages: [question] };

async function start(options = {}) {
  const mock = await startMockAnthropic(options);
  onTestFinished(mock.close);
  const client = new Anthropic({ baseURL: mock.url, apiKey: mock.apiKey, maxRetries: 0 });
  const stream = (fields = {}) => client.messages.stream({ ...request, ...fields });
  return { mock, client, stream, send: (fields = {}) => stream(fields).finalMessage() };
}

const usage = (input: number, written: number, read: number, output: number) => ({
  input_tokens: input,
  cache_creation_input_tokens: written,
  cache_read_input_tokens: read,
  output_tokens: output,
});

test.each([
  ["each kind of token at its own rate", "claude-sonnet-5-6", usage(1, 10, 100, 1000), 10_037],
  ["a fraction as a whole micro-dollar", "claude-haiku-5-5", usage(0, 0, 1, 0), 1],
  ["no more than a sum that is whole", "claude-haiku-5-5", usage(30, 0, 0, 0), 3],
  ["a prompt at the tier's edge at the low rates", "claude-haiku-5-5", usage(0, 0, 100_000, 100), 1_050],
  ["all of a longer one at the high rates", "claude-haiku-5-5", usage(1, 0, 100_000, 100), 5_251],
  ["a model of the test's own in tokens alone", "house-model", usage(5, 0, 0, 5), 0],
])("it bills %s", async (_, model, usage, microUsd) => {
  const { mock, send } = await start({ models: { "house-model": {} } });
  mock.script(says("Hello", { usage }));
  await send({ model });
  expect(mock.bill()).toEqual({ microUsd, tokens: Object.values(usage).reduce((a, b) => a + b) });
});

test("each request is rounded up by itself, streamed or not", async () => {
  const { mock, client, send } = await start();
  mock.respond(() => says("Hello", { usage: usage(1, 0, 0, 2) }));
  await send({ model: "claude-haiku-5-5" });
  await client.messages.create({ ...request, model: "claude-haiku-5-5" });
  expect(mock.bill()).toEqual({ microUsd: 4, tokens: 6 });
});

test("every model that it lists has a price", async () => {
  const { mock, client, send } = await start();
  mock.respond(() => says("Hello"));
  for (const { id } of (await client.models.list()).data) await send({ model: id });
  expect(mock.requests.filter((request) => request.bill().microUsd === 0)).toEqual([]);
});

test("refusals and error statuses cost nothing", async () => {
  const { mock, send } = await start({ dearest: true });
  mock.script(fails(429), fails(500));
  for (const fields of [{ top_p: 1 }, {}, {}]) await expect(send(fields)).rejects.toThrow();
  expect(mock.bill()).toEqual({ microUsd: 0, tokens: 0 });
});

test.each(["close", "reset", "error"])("a stream cut by %s costs its prompt and its output so far", async (next) => {
  const { mock, send } = await start();
  // The thinking is not shown, and takes one delta.
  const blocks = [thinking("Hmm.".repeat(5)), text("word".repeat(50))];
  mock.script(replies(blocks, { chunkChars: 8, fault: { after: 4, next } }));
  await expect(send()).rejects.toThrow();
  expect(mock.bill()).toEqual({ microUsd: 100 * 2 + (5 + 6) * 10, tokens: 111 });
});

test("the bill stops growing when the client leaves", async () => {
  const { mock, stream } = await start();
  const left = mock.received(1).then(({ closed }) => closed);
  mock.script(says("word".repeat(50), { chunkChars: 8, fault: { after: 1, next: left } }), says("Next"));
  const reply = stream();
  await reply.emitted("text");
  reply.abort();
  await expect(reply.done()).rejects.toThrow("aborted");
  await left;
  await stream().done();
  expect(mock.requests[0].bill()).toEqual({ microUsd: 100 * 2 + 2 * 10, tokens: 102 });
});

test("a request that is never answered costs its prompt", async () => {
  const { mock, stream } = await start();
  mock.script(says("Never sent", { fault: { holdHeaders: true } }));
  const reply = stream();
  const { closed } = await mock.received(1);
  reply.abort();
  await Promise.allSettled([reply.done(), closed]);
  expect(mock.bill()).toEqual({ microUsd: 200, tokens: 100 });
});

test.each([
  ["5m", 2.5],
  ["1h", 4],
])("at its dearest, each byte is written to the %s cache every time, and the reply is full", async (ttl, rate) => {
  const { mock, send } = await start({ dearest: true });
  mock.respond(() => says("Yes."));
  const fields = { cache_control: { type: "ephemeral", ttl }, messages: [{ role: "user", content: "語".repeat(200) }] };
  await send(fields);
  expect((await send(fields)).usage).toMatchObject(usage(0, 600, 0, 1000));
  expect(mock.bill()).toEqual({ microUsd: 2 * (600 * rate + 1000 * 10), tokens: 3200 });
});

test("at its dearest, thinking that goes back is billed in full, and tools bring a preamble", async () => {
  const { mock, send } = await start({ dearest: true });
  mock.respond(() => replies([thinking(""), text("Yes.")]));
  const { content } = await send();
  const next = await send({ messages: [question, { role: "assistant", content }, question] });
  expect(next.usage.input_tokens).toBe(400 + 1000 + 400);

  const tool = { input_schema: { type: "object" }, name: "look" };
  expect((await send({ tools: [tool] })).usage.input_tokens).toBe(800 + JSON.stringify(tool).length + 400);
});

test("at its dearest, a cut reply costs a token for each byte that was produced, and not max_tokens", async () => {
  const { mock, send } = await start({ dearest: true });
  mock.script(says("語".repeat(50), { chunkChars: 5, fault: { after: 2, next: "close" } }));
  await expect(send()).rejects.toThrow();
  expect(mock.bill()).toEqual({ microUsd: 400 * 2 + 30 * 10, tokens: 430 });
});
