import { expect, test } from "vitest";
import { stamp } from "../journal";
import { chargeFor, chargeInFull } from "../money/charge";
import {
  breakdownOf,
  contextUseOf,
  emptyThread,
  estimateCauseOf,
  foldThread,
  movedModelOf,
  nextCostOf,
  totalsOf,
} from "./index";

const price = { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 };
const tiered = { ...price, longPrompt: { aboveTokens: 5_000, input: 4, cacheRead: 0.2, cacheWrite: 5, output: 20 } };
const free = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
const usage = { input: 0, cacheRead: 8_000, cacheWrite: 2_000, output: 100 };
const makeup = { instructions: 10, tools: 10, people: 80, replies: 0, results: 0 };
const need = { inputTokens: 12_000, maxTokens: 1_000, price };
const answer = { type: "text", text: "x".repeat(300) };

/** One run with a request for each entry, all at time zero. An `outcome` of null leaves the request open. */
function viewOf(...requests) {
  const drafts = requests.flatMap(({ used = usage, blocks = [answer], outcome, ...fields }, index) => {
    const sent = { request: index + 1, provider: "p", model: "big", makeup, holdMicroUsd: 40_000, ...need, ...fields };
    const replied = {
      type: "request.replied",
      blocks,
      stop: "end",
      usage: used,
      ...chargeFor(sent, { usage: used }, 0),
    };
    const ended = outcome === null ? [] : [{ request: sent.request, ...(outcome ?? replied) }];
    return [{ type: "request.started", ...sent }, ...ended];
  });
  const setup = { type: "run.started", agent: { version: 1 }, model: { id: "big", contextTokens: 1_000_000 } };
  const events = [{ type: "run.queued" }, setup, ...drafts];
  return foldThread(
    emptyThread,
    events.map((draft, index) => stamp({ runId: "run", ...draft }, index + 1, 0)),
  );
}
const requestsOf = (...requests) => viewOf(...requests).runs[0].requests;
const failed = (kind, fields) => ({ type: "request.failed", failure: { kind }, partialText: "", ...fields });

test("a breakdown keeps each recorded rate apart, and adds up to what was charged", () => {
  const requests = requestsOf({}, {}, { price: tiered });
  const lines = breakdownOf(requests);
  expect(lines.slice(0, 2)).toEqual([
    { kind: "cacheRead", tokens: 16_000, rate: 0.1, microUsd: 1_600, isLongPrompt: false },
    { kind: "cacheRead", tokens: 8_000, rate: 0.2, microUsd: 1_600, isLongPrompt: true },
  ]);
  expect(lines.reduce((sum, { microUsd }) => sum + microUsd, 0)).toBe(totalsOf(requests).costMicroUsd);
});

test("an open request adds what it may cost at most, and nothing to the total", () => {
  expect(totalsOf(requestsOf({}, { outcome: null }))).toMatchObject({ costMicroUsd: 6_800, heldMicroUsd: 40_000 });
});

test("caching is said to have cost money until its reads make up for its writes", () => {
  const writing = { used: { ...usage, cacheRead: 0, cacheWrite: 8_000 } };
  expect(totalsOf(requestsOf(writing)).savedMicroUsd).toBe(-4_000);
  expect(totalsOf(requestsOf(writing, {})).savedMicroUsd).toBe(10_200);
});

test("a free model is not an unpriced one", () => {
  expect(totalsOf(requestsOf({ price: free }))).toMatchObject({ free: true, unpriced: false });
  expect(totalsOf(requestsOf({ price: null }))).toMatchObject({ free: false, unpriced: true });
  expect(totalsOf(requestsOf({ price: free }, {})).free).toBe(false);
  expect(breakdownOf(requestsOf({ price: null }))[0]).toMatchObject({ tokens: 8_000, rate: null, microUsd: null });
});

test("an estimate says why, and is broken down as it was charged", () => {
  const estimates = ["interrupted", "stopped", "transient"].map((kind) => ({
    outcome: failed(kind, chargeInFull(need)),
  }));
  const requests = requestsOf(...estimates, { outcome: failed("transient", { costMicroUsd: 0 }) }, {});
  expect(requests.map(estimateCauseOf)).toEqual(["interrupted", "stopped", "broken", null, null]);
  expect(breakdownOf(requests.slice(0, 1))).toMatchObject([{ microUsd: 30_000 }, { microUsd: 10_000 }]);
  expect(totalsOf(requests.slice(0, 1))).toMatchObject({ tokens: 13_000, costMicroUsd: 40_000, estimated: true });
});

const moved = { model: "small", movedBy: "Daily", contextTokens: 200_000 };

test("a move to a cheaper model is told once where it begins, and once where it ends", () => {
  const { items } = viewOf({}, moved, moved, {}, {});
  expect(items.map(({ kind }) => kind)).toEqual(["reply", "move", "reply", "reply", "move", "reply", "reply"]);
  expect(items[1]).toMatchObject({ budget: "Daily", from: "big", to: "small", isOver: false });
  expect(items[4]).toMatchObject({ budget: "Daily", from: "small", to: "big", isOver: true });
  expect([viewOf({}, moved), viewOf(moved, {})].map(({ runs }) => movedModelOf(runs))).toEqual(["p/small", null]);
  expect(viewOf(moved).items[0]).toMatchObject({ kind: "move", from: "big", to: "small" });
});

test("context is measured against the window of the model in use", () => {
  expect(contextUseOf(viewOf({}, moved).runs)).toEqual({ tokens: 10_100, tokensMax: 200_000 });
  expect(contextUseOf(viewOf(moved, {}).runs).tokensMax).toBe(1_000_000);
});

const on = (...models) => models.map(([id, price]) => ({ model: `p/${id}`, price }));
const floorOf = (requests, { now = 0, agentVersion = 1, models = on(["big", price]) } = {}) =>
  nextCostOf(viewOf(...requests).runs, { agentVersion, models }, now);
const thought = { used: { ...usage, output: 3_050 }, blocks: [{ type: "reasoning" }, answer] };
const cheapTier = { ...price, longPrompt: { ...free, aboveTokens: 10_500 } };

// The thread is 2,000 tokens of instructions and tools, 8,000 of history and a reply of 100.
test.each([
  ["read from a warm cache", [{}], { now: 299_999 }, 1_000 + 250],
  ["written again after five minutes, but for what other threads keep warm", [{}], { now: 300_000 }, 200 + 20_250],
  ["at today's price", [{}], { models: on(["big", { ...price, cacheRead: 0.01 }]) }, 100 + 250],
  ["in the tier that it has reached", [{}], { models: on(["big", tiered]) }, 2_000 + 500],
  ["in a cheaper tier that it may reach", [{}], { models: on(["big", cheapTier]) }, 0],
  ["without instructions that may have changed", [{}], { agentVersion: 2 }, 800 + 250],
  ["without earlier thinking", [thought, {}], {}, 700 + 250],
  ["without the last reply's thinking", [thought], {}, 1_000 + 125],
  ["as plain input where nothing is cached", [{ used: { ...free, input: 10_000, output: 100 } }], {}, 200 + 16_200],
  ["cold and in fewer tokens on another model", [{}], { models: on(["other", price]) }, 140 + 14_175],
  ["on the cheaper model that it was moved to", [moved], {}, 1_000 + 250],
  ["on a cheaper model that it may be moved to", [{}], { models: on(["big", price], ["small", free]) }, 0],
])("the next message costs at least the thread %s", (_name, requests, outlook, microUsd) => {
  expect(floorOf(requests, outlook).microUsd).toBe(microUsd);
});

test("nothing is foretold without a measurement or a price", () => {
  expect(floorOf([{ outcome: null }])).toBeNull();
  expect(floorOf([{}], { models: on(["big", null]) })).toBeNull();
});
