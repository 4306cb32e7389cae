import fc from "fast-check";
import { expect, test } from "vitest";
import { atMost } from "./need";
import { planRequest } from "./plan";
import { costMicroUsd } from "./price";

const flat = (input, output) => ({ input, cacheRead: input, cacheWrite: input, output });
const model = (id, price, rest = {}) => ({ id, contextTokens: 1e6, maxOutputTokens: 16_000, price, ...rest });
const dear = model("dear", flat(2, 10));
const cheap = model("cheap", flat(0.2, 1));
const cap = (limit, rest = {}) => ({ name: "cap", unit: "usd", limit, spent: 0, held: 0, ...rest });
const plan = (caps, intent = {}) =>
  planRequest({ model: dear, movedBy: null, inputTokensOn: () => 1_000, ...intent }, caps);

test.each([
  ["has room", cap(162_000), { kind: "send", need: { maxTokens: 16_000 } }],
  ["is a micro-dollar short", cap(161_999), { kind: "send", need: { maxTokens: 15_999 } }],
  ["has room for the shortest reply", cap(42_960), { kind: "send", need: { maxTokens: 4_096 } }],
  ["has not", cap(42_959), { kind: "pause", obstacles: [{ least: 42_960, most: 162_000 }] }],
  ["is zero", cap(0), { kind: "pause" }],
  ["is partly held", cap(200_000, { held: 100_000 }), { kind: "wait" }],
  ["is spent as well as held", cap(200_000, { spent: 190_000, held: 10_000 }), { kind: "pause" }],
  ["counts tokens", cap(9_000, { unit: "tokens" }), { kind: "send", need: { maxTokens: 8_000 } }],
])("a cap that %s", (_, given, expected) => {
  expect(plan([cap(1e9), given])).toMatchObject(expected);
});

test("a free model runs under any cap in dollars, and one with no price under none", () => {
  const overdrawn = cap(0, { spent: 5, held: 5 });
  expect(plan([overdrawn], { model: model("local", flat(0, 0)) })).toMatchObject({ need: { maxTokens: 16_000 } });
  expect(plan([cap(1e9, { spent: 95e7, cheaper: cheap })], { model: model("new", null) })).toMatchObject({
    kind: "pause",
    obstacles: [{ least: null }],
  });
});

test.each([
  ["under 90% spent", { spent: 8_999_999 }, {}, "dear"],
  ["90% spent", { spent: 9_000_000 }, {}, "cheap"],
  ["back at 80%, for a run that has moved", { spent: 8_000_000 }, { movedBy: "cap" }, "cheap"],
  ["back under 80%", { spent: 7_999_999 }, { movedBy: "cap" }, "dear"],
  ["too small for the run's own", { limit: 20_000 }, {}, "cheap"],
  ["naming a dearer model", { spent: 9e6, cheaper: model("dearer", flat(4, 20)) }, {}, "dear"],
  ["naming a model with no price", { spent: 9e6, cheaper: model("new", null) }, {}, "dear"],
  ["naming one with too small a window", { spent: 9e6, cheaper: { ...cheap, contextTokens: 16_500 } }, {}, "dear"],
])("a budget that is %s", (_, standing, intent, id) => {
  expect(plan([cap(1e7, { cheaper: cheap, ...standing })], intent)).toMatchObject({
    kind: "send",
    model: { id },
    movedBy: id === "cheap" ? { name: "cap" } : null,
  });
});

test("when no model fits, the pause states the least that would do", () => {
  expect(plan([cap(1e6, { spent: 999_000, cheaper: cheap })])).toMatchObject({ obstacles: [{ least: 4_296 }] });
});

test("whatever a request that was let through is billed within its bounds, it fits under every cap", () => {
  const rate = fc.integer({ min: 0, max: 50e6 }).map((pico) => pico / 1e6);
  const rates = { input: rate, cacheRead: rate, cacheWrite: rate, output: rate };
  const longPrompt = fc.record({ ...rates, aboveTokens: fc.nat(50_000) });
  const price = fc.record({ ...rates, longPrompt }, { requiredKeys: Object.keys(rates) });
  const caps = fc.array(
    fc.record({ unit: fc.constantFrom("usd", "tokens"), limit: fc.nat(3e6), spent: fc.nat(1e5), held: fc.nat(1e5) }),
    { maxLength: 3 },
  );
  const share = fc.oneof(fc.constant(1), fc.constant(0), fc.double({ min: 0, max: 1, noNaN: true }));
  let lowered = 0;
  const fits = fc.property(
    price,
    caps,
    fc.nat(60_000),
    fc.tuple(share, share, share),
    (price, caps, tokens, shares) => {
      const { need } = plan(caps, { model: model("any", price), inputTokensOn: () => tokens });
      if (!need) return;
      const prompt = Math.floor(tokens * shares[0]);
      const cacheRead = Math.floor(prompt * shares[1]);
      const cacheWrite = Math.floor((prompt - cacheRead) * shares[2]);
      const usage = { input: prompt - cacheRead - cacheWrite, cacheRead, cacheWrite, output: need.maxTokens };
      expect(need.maxTokens).toBeGreaterThanOrEqual(4_096);
      for (const { unit, limit, spent, held } of caps) {
        const billed = unit === "usd" ? costMicroUsd(usage, price) : prompt + need.maxTokens;
        expect(billed).toBeLessThanOrEqual(atMost(need, unit));
        expect(atMost(need, unit)).toBeLessThanOrEqual(Math.max(0, limit - spent - held));
      }
      if (need.maxTokens === 16_000) return;
      lowered += 1;
      const longer = { ...need, maxTokens: need.maxTokens + 1 };
      expect(caps.some(({ unit, limit, spent }) => atMost(longer, unit) > limit - spent)).toBe(true);
    },
  );
  fc.assert(fits, { seed: 5, numRuns: 20_000 });
  expect(lowered).toBeGreaterThan(0);
});
