import { calls, fails, replays, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { chargeFor } from "../money/charge";
import { startProvider } from "./anthropic/fixture";

const price = { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 };
const need = { inputTokens: 2_000, maxTokens: 16_000, price };

/** A complete reply, with `first` as the usage at its start and `last` at its end. */
async function exchangeWith(first, last, text = "Hi") {
  const events = [
    { type: "message_start", message: { usage: first } },
    { type: "content_block_start", index: 0, content_block: { type: "text", text } },
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: last },
    { type: "message_stop" },
  ];
  const { send } = await startProvider();
  return send(replays(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("")));
}

const own = { input_tokens: 10, cache_read_input_tokens: 1_000 };
const foreign = { prompt_tokens: 1_010, prompt_tokens_details: { cached_tokens: 1_000 }, completion_tokens: 5 };

test.each([
  ["input 10 and cache read 1,000", own, { output_tokens: 5 }],
  ["prompt 1,010 of which 1,000 cached", undefined, foreign],
  ["that prompt after a start of zeros", { input_tokens: 0, output_tokens: 0 }, foreign],
  [
    "a prompt with Anthropic's cache count",
    {},
    { ...foreign, prompt_tokens_details: null, cache_read_input_tokens: 1_000 },
  ],
  ["that prompt beside zeros in Anthropic's shape", undefined, { ...foreign, input_tokens: 0, output_tokens: 0 }],
  ["a prompt that the end reports as zeros", own, { input_tokens: 0, cache_read_input_tokens: 0, output_tokens: 5 }],
  ["both shapes at odds", own, { ...own, output_tokens: 5, prompt_tokens: 7, completion_tokens: 70 }],
  ["Anthropic's shape beside nonsense", own, { output_tokens: 5, prompt_tokens: "many", prompt_tokens_details: 3 }],
])("%s is 10 fresh and 1,000 cached, and priced so", async (_name, first, last) => {
  const exchange = await exchangeWith(first, last);
  expect(exchange.usage).toEqual({ input: 10, cacheRead: 1_000, cacheWrite: 0, output: 5 });
  expect(chargeFor(need, exchange, 0)).toEqual({ costMicroUsd: 20 + 100 + 50, savedMicroUsd: 1_900 });
});

test("more cached tokens than the prompt holds never make fresh input negative", async () => {
  const { usage } = await exchangeWith(undefined, { ...foreign, prompt_tokens: 900 });
  expect(usage).toEqual({ input: 0, cacheRead: 900, cacheWrite: 0, output: 5 });
});

test.each([
  [undefined],
  [null],
  [{}],
  [{ input_tokens: 0, output_tokens: 0 }],
  [{ output_tokens: 5 }],
  [{ input_tokens: 0, output_tokens: 5 }],
])("a complete reply whose usage is %j is charged an estimate that covers its text", async (usage) => {
  const exchange = await exchangeWith(usage, usage, "abc".repeat(3_000));
  expect(exchange).toMatchObject({ ok: true, usage: undefined });
  expect(chargeFor(need, exchange, 0)).toMatchObject({
    estimated: true,
    charged: { cacheWrite: 2_000, output: 9_200 },
    costMicroUsd: 5_000 + 92_000,
  });
});

test.each([
  ["never counts its output", undefined],
  ["counts its output as zero", { output_tokens: 0 }],
])("a complete reply that %s is charged by its text", async (_name, last) => {
  const exchange = await exchangeWith({ ...own, output_tokens: 1 }, last, "abc".repeat(3_000));
  expect(exchange).toMatchObject({ ok: true, estimated: true, usage: { input: 10, cacheRead: 1_000, output: 3_000 } });
});

test("an empty reply, and a prompt that is all cached, are charged as reported", async () => {
  const exchange = await exchangeWith({ ...own, input_tokens: 0 }, { output_tokens: 0 }, "");
  expect(chargeFor(need, exchange, 0)).toEqual({ costMicroUsd: 100, savedMicroUsd: 1_900 });
});

test.each([
  ["a reply in one piece", JSON.stringify({ type: "message", usage: { ...own, output_tokens: 5 } }), 170],
  ["one in OpenAI's format", JSON.stringify({ choices: [], usage: foreign }), 170],
  ["a web page", "<h1>Welcome</h1>", 0],
])("%s in place of a stream is refused, and charged what it says it used", async (_name, body, microUsd) => {
  const { send } = await startProvider();
  const exchange = await send(fails(200, { body }));
  expect([exchange.ok, chargeFor(need, exchange, 0).costMicroUsd]).toEqual([false, microUsd]);
});

const cut = { fault: { after: 1_000, next: "close" } };

test.each([
  ["Chinese", says("語".repeat(2_000), cut)],
  ["digits", says("1,2;3 ".repeat(500), cut)],
  ["a call's arguments", calls("write_file", { content: "😀".repeat(1_000) }, cut)],
])("a stream of %s that breaks off is charged no less than the densest tokenizer would bill", async (_name, step) => {
  const { send, mock } = await startProvider({ dearest: true });
  const { costMicroUsd } = chargeFor(need, await send(step), 0);
  expect(mock.bill().tokens).toBeGreaterThan(3_000);
  expect(costMicroUsd).toBe(mock.bill().microUsd + 200 * price.output);
});
