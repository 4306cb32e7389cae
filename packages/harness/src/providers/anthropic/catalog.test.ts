import { says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { costMicroUsd } from "../../money/price";
import { anthropicModels, describeAnthropicModel } from "./catalog";
import { listAnthropicModels } from "./discover";
import { startProvider } from "./fixture";

const none = { input: 0, output: 0, cacheWrite: 0, cacheRead: 0 };
const cost = (id, usage) => costMicroUsd({ ...none, ...usage }, describeAnthropicModel({ id }).price);

test.each([
  ["opus-5-6 opus-5-5", [4, 20, 5, 0.2]],
  ["sonnet-5-6 sonnet-5-5", [2, 10, 2.5, 0.1]],
  ["haiku-5-5", [0.1, 0.5, 0.125, 0.01]],
  ["fable-5-2 mythos-5-2", [8, 40, 10, 0.2]],
  ["fable-5-1 mythos-5-1", [10, 50, 12.5, 0.25]],
  ["fable-5 mythos-5", [10, 50, 12.5, 1]],
  ["opus-5 opus-4-8 opus-4-7 opus-4-6 opus-4-5 opus-4-5-20251101", [5, 25, 6.25, 0.5]],
  ["sonnet-5", [2, 10, 2.5, 0.2]],
  ["sonnet-4-6", [3, 15, 3.75, 0.3]],
  ["haiku-4-5 haiku-4-5-20251001", [1, 5, 1.25, 0.1]],
])("%s: a million tokens in, out, written and read cost %j dollars", (names, dollars) => {
  for (const name of names.split(" ")) {
    expect(Object.keys(none).map((kind) => cost(`claude-${name}`, { [kind]: 1000 }) / 1000)).toEqual(dollars);
  }
});

test("Haiku 5.5 costs five times as much once the prompt, cached or not, is over 100,000 tokens", () => {
  expect(cost("claude-haiku-5-5", { input: 1000, cacheRead: 99_000, output: 1000 })).toBe(100 + 990 + 500);
  expect(cost("claude-haiku-5-5", { input: 1000, cacheRead: 100_000, output: 1000 })).toBe(500 + 5000 + 2500);
});

test("a cost is rounded up to a micro-dollar, but never by float error", () => {
  expect([0, 1, 30, 31].map((input) => cost("claude-haiku-5-5", { input }))).toEqual([0, 1, 3, 4]);
});

test("reported usage is priced with each kind of token counted once", async () => {
  const { send } = await startProvider();
  const reported = { input_tokens: 10, cache_read_input_tokens: 1000, cache_creation_input_tokens: 200 };
  const { usage } = await send(says("Hi", { usage: { ...reported, output_tokens: 50 } }));
  expect(cost("claude-sonnet-5-6", usage)).toBe(20 + 100 + 500 + 500);
});

test("an unknown model has no price, not even a similar one's, unless it is given one", () => {
  expect(describeAnthropicModel({ id: "claude-opus-5-7" }).price).toBeNull();
  expect(describeAnthropicModel({ id: "claude-opus-5-6", price: none }).price).toEqual(none);
});

test("no model is assumed to have a larger window than the provider reports", async () => {
  const { mock } = await startProvider();
  const { models } = await listAnthropicModels({ baseUrl: mock.url, apiKey: mock.apiKey });
  for (const { id, contextTokens } of anthropicModels) {
    expect(contextTokens, id).toBeLessThanOrEqual(models.find((model) => model.id === id).contextTokens);
  }
});
