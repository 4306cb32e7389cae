import { call, calls, redacted, replies, says, text, thinking } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { anthropicModels } from "./catalog";
import { hello, startProvider } from "./fixture";
import { anthropicModel } from "./model";

const tools = [{ name: "look", description: "Looks.", inputSchema: { type: "object" } }];
const adaptive = { type: "adaptive", display: "summarized" };
const budgeted = { type: "enabled", budget_tokens: 2048 };

/** The conversation so far: the greeting, the reply, and a result for each of its calls. */
function after({ blocks }, result = "Found.") {
  const results = blocks.flatMap(({ type, id }) =>
    type === "call" ? { type: "result", callId: id, text: result, isError: false } : [],
  );
  return [hello, { role: "assistant", blocks }, { role: "user", blocks: [...results, ...hello.blocks] }];
}

test("the provider receives exactly the prepared bytes, at a max_tokens that the SDK would not send unstreamed", async () => {
  const { mock } = await startProvider();
  mock.script(says("Hi"));
  const model = anthropicModel({ id: "claude-opus-5-6", baseUrl: mock.url, apiKey: mock.apiKey });
  const body = model.prepare({ instructions: "Sei knapp: größer 😀", tools, turns: [hello] }, 128_000);
  expect(await model.send(body, { signal: new AbortController().signal, onDelta() {} })).toMatchObject({ ok: true });
  expect(mock.requests[0].bytes).toEqual(Buffer.from(body.join("")));
  expect(mock.requests[0].headers["anthropic-version"]).toBe("2026-10-21");
});

test.each(anthropicModels.map(({ id }) => id))("%s shows its thinking and accepts it back", async (id) => {
  const { send, mock } = await startProvider();
  const first = await send(replies([thinking("Hm."), call("look")]), { model: { id }, tools });
  await send(says("Done."), { model: { id }, tools, turns: after(first) });
  expect(mock.refused).toEqual([]);
  expect(first.blocks[0].text).toBe("Hm.");
  expect(mock.requests[1].body.messages[1].content[0]).toMatchObject({ type: "thinking", thinking: "Hm." });
});

test.each([
  ["claude-sonnet-5-6", 100, adaptive],
  ["claude-opus-4-6", 16_000, adaptive],
  ["claude-haiku-4-5", 16_000, budgeted],
  ["claude-haiku-4-5-20251001", 4096, budgeted],
  ["claude-haiku-4-5", 2048, undefined],
  ["house-model", 16_000, undefined],
])("%s with max_tokens %i is asked to think as %j", async (id, maxTokens, expected) => {
  const { send, mock } = await startProvider({ models: { "house-model": { thinking: [] } } });
  expect(await send(says("Hi"), { model: { id }, maxTokens })).toMatchObject({ ok: true });
  expect(mock.requests[0].body.thinking).toEqual(expected);
});

test("empty thinking, a redacted block and a call go back unchanged and in order", async () => {
  const { send, mock } = await startProvider();
  const first = await send(replies([thinking(""), redacted(), call("look")]));
  expect(await send(says("Done."), { turns: after(first) })).toMatchObject({ ok: true });
  const sent = mock.requests[1].body.messages[1].content;
  expect(sent.map(({ type }) => type)).toEqual(["thinking", "redacted_thinking", "tool_use"]);
});

test("thinking that the provider no longer accepts is reported as such", async () => {
  const { send } = await startProvider();
  const first = await send(replies([thinking("Hm."), call("look")]));
  const exchange = await send(says("Never"), { instructions: "Changed.", turns: after(first) });
  expect(exchange).toMatchObject({ failure: { kind: "signature" } });
});

test("arguments go back as the very text that the model wrote", async () => {
  const { send, mock } = await startProvider();
  const raw = '{"zebra": 1.0, "2": "\\u00e9\\uD83D\\ude00", "1": 12345678901234567890}';
  await send(says("Done."), { turns: after(await send(calls("look", raw))) });
  expect(mock.requests[1].bytes.toString()).toContain(`"input":${raw}}`);
  expect(mock.refused).toEqual([]);
});

test.each([
  ["no blocks", []],
  ["blank text", [text("\n")]],
  ["only thinking", [thinking("Hm.")]],
  ["thinking at its end", [thinking("Hm."), text("So"), thinking("And")]],
  ["cut arguments", [thinking("Hm."), call("look", '{"path":"a')]],
  ["a list for arguments", [call("look", "[1]")]],
  ["half an emoji in its arguments", [call("look", '{"a":"\\ud83d"}')]],
  ["half an emoji in a repeated argument", [call("look", '{"a":"\\ud83d","a":1}')]],
])("a thread can go on after a reply with %s", async (_name, blocks) => {
  const { send, mock } = await startProvider();
  const first = await send(replies(blocks));
  expect(await send(says("Done."), { instructions: "Be brief.", turns: after(first) })).toMatchObject({ ok: true });
  expect(mock.refused).toEqual([]);
});

test("a paused turn is sent back with nothing after it", async () => {
  const { send, mock } = await startProvider();
  const { blocks } = await send(replies([thinking("Hm."), text("Half")], { stopReason: "pause_turn" }));
  expect(await send(says("way."), { turns: [hello, { role: "assistant", blocks }] })).toMatchObject({ ok: true });
  expect(mock.requests[1].body.messages.at(-1).role).toBe("assistant");
});

test("any text reaches the model as it is, but for half emoji", async () => {
  const { send, mock } = await startProvider();
  const first = await send(calls("look"));
  const awkward = fc.constantFrom("\ud83d", "\ude00", "\\", "\\ud83d", '"', "\0", "\u2028", "\n", "é", "u");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: awkward }), async (result) => {
      expect(await send(says("Done."), { instructions: result, turns: after(first, result) })).toMatchObject({
        ok: true,
      });
      expect(mock.requests.at(-1).body.messages[2].content[0].content).toBe(result.toWellFormed());
    }),
    { seed: 1, numRuns: 60 },
  );
});

test("a request reads the whole previous one from the cache, and a new thread reads the instructions", async () => {
  const { send } = await startProvider();
  const agent = { instructions: "word".repeat(1000), tools };
  const first = await send(replies([thinking("Hm."), call("look")]), agent);
  const second = await send(says("Done."), { ...agent, turns: after(first), maxTokens: 5000 });
  expect(second.usage).toMatchObject({ input: 0, cacheRead: first.usage.cacheWrite });
  const turns = [{ role: "user", blocks: [{ type: "text", origin: "person", text: "Something else" }] }];
  expect((await send(says("Hi"), { ...agent, turns })).usage.cacheRead).toBeGreaterThan(1000);
});
