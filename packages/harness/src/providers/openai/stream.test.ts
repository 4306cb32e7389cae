import { fails, replays, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { chargeFor } from "../../money/charge";
import { startServer } from "./fixture";

const frame = (fields) => `data: ${JSON.stringify(fields)}\n\n`;
const delta = (fields, finish_reason = null) => frame({ choices: [{ delta: fields, finish_reason }] });
const done = "data: [DONE]\n\n";
const usage = frame({ choices: [], usage: { prompt_tokens: 9, completion_tokens: 3 } });
const fn = (name, input) => ({ function: { name, arguments: input } });
const read = async (...frames) => (await startServer()).send(replays(frames.join("")));

test.each([
  [
    "interleaved",
    [
      { index: 0, id: "1", ...fn("a", '{"x"') },
      { index: 1, id: "2", ...fn("b", "") },
      { index: 0, ...fn(undefined, ":1}") },
    ],
  ],
  [
    "all at index 0",
    [
      { index: 0, id: "1", ...fn("a", '{"x":1}') },
      { index: 0, id: "2", ...fn("b", "{}") },
    ],
  ],
  [
    "from index 1",
    [
      { index: 1, id: "1", ...fn("a", "") },
      { index: 1, ...fn(undefined, '{"x":1}') },
      { index: 2, id: "2", ...fn("b") },
    ],
  ],
  ["with no index", [{ id: "1", ...fn("a", '{"x":') }, fn(null, "1}"), { id: "2", ...fn("b", " ") }]],
  [
    "with no index and no id",
    [
      { id: "", ...fn("a", '{"x":1}') },
      { id: "", ...fn("b", "{}") },
    ],
  ],
  [
    "with one id for all",
    [
      { id: "call_0", ...fn("a", '{"x":1}') },
      { id: "call_0", ...fn("b", "{}") },
    ],
  ],
  [
    "with blank ids and names later",
    [
      { index: 0, id: "1", ...fn("a", "") },
      { index: 0, id: "", ...fn("", '{"x":1}') },
      { index: 1, id: "2", ...fn("b", "") },
    ],
  ],
  [
    "with the id and name repeated",
    [
      { index: 0, id: "1", ...fn("a", '{"x"') },
      { index: 0, id: "1", ...fn("a", ":1}") },
      { index: 1, id: "2", ...fn("b", "") },
    ],
  ],
  [
    "with parsed arguments",
    [
      { index: 0, id: "1", ...fn("a", { x: 1 }) },
      { index: 1, id: "2", ...fn("b", {}) },
    ],
  ],
  [
    "each sent again whole",
    [
      { index: 0, id: "1", ...fn("a", '{"x":1}') },
      { index: 1, id: "2", ...fn("b", "{}") },
    ].flatMap((call) => [call, call]),
  ],
  [
    "with no id, each name ahead of its arguments",
    [fn("a", ""), fn(undefined, '{"x":1}'), fn("b", ""), fn(undefined, "{}")].map((call) => ({ index: 0, ...call })),
  ],
])("two calls %s read alike", async (_, fragments) => {
  const { blocks } = await read(...fragments.map((call) => delta({ tool_calls: [call] })), delta({}, "stop"), done);
  expect(blocks).toMatchObject([
    { type: "call", name: "a", input: '{"x":1}' },
    { type: "call", name: "b", input: "{}" },
  ]);
});

test.each(["before", "after"])("a signature that comes alone, %s its call, belongs to it", async (when) => {
  const extra_content = { google: { thought_signature: "sig" } };
  const fragments = [{ id: "1", ...fn("a", "{}") }].toSpliced(when === "before" ? 0 : 1, 0, { extra_content });
  const { blocks } = await read(...fragments.map((call) => delta({ tool_calls: [call] })), delta({}, "stop"));
  expect(blocks).toMatchObject([{ native: { block: { calls: [extra_content] } } }, { type: "call", id: "1" }]);
});

test("a second signature never takes the place of the first", async () => {
  const [first, second] = ["one", "two"].map((thought_signature) => ({ google: { thought_signature } }));
  const fragments = [
    { id: "1", ...fn("a", "{}"), extra_content: first },
    { extra_content: second },
    { id: "2", ...fn("b", "{}") },
  ];
  const { blocks } = await read(...fragments.map((call) => delta({ tool_calls: [call] })), delta({}, "stop"));
  expect(blocks[0].native.block.calls).toEqual([first, second]);
});

test.each([
  ["no closing frame", [delta({ content: "Hi" }, "stop"), usage]],
  ["no finish reason", [delta({ content: "Hi" }), usage, done]],
  ["no empty line at its end", [delta({ content: "Hi" }, "stop"), usage.trimEnd()]],
  [
    "comments and CRLF",
    [": wait\n\n", delta({ content: "Hi" }, "stop"), usage, done].map((text) => text.replaceAll("\n", "\r\n")),
  ],
  ["a finish reason of its own", [delta({ content: "Hi" }, "FINISH_REASON_UNSPECIFIED"), usage, done]],
  [
    "zeros after its count",
    [delta({ content: "Hi" }, "stop"), usage, frame({ usage: { prompt_tokens: 0, completion_tokens: 0 } })],
  ],
])("a stream with %s is whole", async (_, frames) => {
  const exchange = await read(...frames);
  expect(exchange).toMatchObject({ ok: true, stop: "end", blocks: [{ text: "Hi" }], usage: { input: 9, output: 3 } });
  expect(exchange.estimated).toBeUndefined();
  expect(Buffer.from(exchange.received).toString()).toBe(frames.join(""));
});

test.each([
  ["ends before its finish", [delta({ content: "Hi" })], "transient"],
  ["ends inside a frame", [delta({ content: "Hi" }), 'data: {"choi'], "transient"],
  [
    "has an error after its finish",
    [delta({}, "tool_calls"), frame({ error: { code: 400, message: "No" } }), done],
    "rejected",
  ],
  ["has an error with no code", [frame({ error: "out of memory" })], "transient"],
  ["finishes with an error", [delta({ content: "Hi" }, "error"), done], "transient"],
  ["is filtered", [delta({}, "content_filter"), done], "refusal"],
])("a stream that %s has failed", async (_, frames, kind) => {
  expect(await read(...frames)).toMatchObject({ ok: false, failure: { kind } });
});

test.each([
  [{ prompt_tokens: 1_010, completion_tokens: 5, prompt_tokens_details: { cached_tokens: 1_000 } }, [10, 1_000, 0, 5]],
  [{ prompt_tokens: 1_010, completion_tokens: 5, prompt_cache_hit_tokens: 1_000 }, [10, 1_000, 0, 5]],
  [
    { prompt_tokens: 1_010, completion_tokens: 5, prompt_tokens_details: { cache_write_tokens: 1_000 } },
    [10, 0, 1_000, 5],
  ],
  [{ prompt_tokens: 10, completion_tokens: 5, total_tokens: 115 }, [10, 0, 0, 105]],
])("the usage %j is normalised", async (reported, [input, cacheRead, cacheWrite, output]) => {
  const exchange = await read(delta({ content: "Hi" }, "stop"), frame({ usage: reported }), done);
  expect(exchange.usage).toEqual({ input, cacheRead, cacheWrite, output });
});

test("usage that never comes is estimated from the sizes, and marked", async () => {
  const { send, mock } = await startServer({ reportsUsage: false });
  const exchange = await send(says("x".repeat(300)));
  const input = Math.ceil(mock.requests[0].bytes.length / 3);
  expect(exchange).toMatchObject({ ok: true, estimated: true, usage: { input, output: 100 } });
});

test.each([
  ["ollama", 100],
  ["openai", 1_000],
])("a slow reply from %s with no usage is charged for %i tokens", async (server, output) => {
  const exchange = await (await startServer({ server, reportsUsage: false })).send(says("x".repeat(300)));
  const { charged = exchange.usage, estimated } = chargeFor(
    { inputTokens: 500, maxTokens: 1_000, price: null },
    exchange,
    60_000,
  );
  expect([estimated, charged.output]).toEqual([true, output]);
});

test("reasoning that comes in two fields is shown once", async () => {
  const { send, deltas } = await startServer();
  await send(replays(delta({ reasoning: "Hm", reasoning_content: "Hm" }) + delta({ content: "Hi" }, "stop")));
  expect(deltas).toEqual(["thinking.delta Hm", "text.delta Hi"]);
});

const page = "<html><body><h1>Blocked</h1></body></html>";
const tools = [{ name: "look", description: "Looks.", inputSchema: { type: "object" } }];

test.each([
  [fails(502, { body: page }), "transient", /^A web page \(502\) came back .* a proxy or a firewall\.$/],
  [fails(403, { body: page }), "rejected", /^A web page \(403\)/],
  [fails(200, { body: page }), "rejected", /^A web page \(200\)/],
  [fails(200, { message: "Slow down", errorCode: "429" }), "transient", /rate limit.*"Slow down"/],
  [
    fails(200, { body: '{"choices":[]}', headers: { "content-type": "application/json" } }),
    "rejected",
    /its whole reply at once/,
  ],
  [
    fails(200, { body: "{}", headers: { "content-type": "application/json" } }),
    "rejected",
    /did not answer like OpenAI's chat API/,
  ],
  [fails(308, { headers: { location: "/elsewhere" } }), "rejected", /redirect/],
  [fails(429, { errorCode: "insufficient_quota" }), "rejected", /billing problem/],
  [fails(429, { message: "Rate limit reached for this context window" }), "transient", /rate limit/],
  [fails(400, { errorCode: "context_length_exceeded" }), "context", /too long/],
  [fails(500, { message: "the request exceeds the available context size" }), "context", /too long/],
])("%j is explained", async (step, kind, message) => {
  const { failure } = await (await startServer()).send(step);
  expect(failure).toEqual({ kind, message: expect.stringMatching(message) });
});

test.each(["gemini", "mistral"])("the error body of %s is read", async (server) => {
  const { failure } = await (await startServer({ server })).send(fails(400, { message: "Bad schema" }));
  expect(failure.message).toContain('The provider said: "Bad schema"');
});

test.each([
  ["ollama", "This model cannot call tools"],
  ["openrouter", "This model cannot call tools"],
  ["vllm", "until it is started with --enable-auto-tool-choice"],
  ["llama.cpp", "until it is started with --jinja"],
])("a model on %s with no tool support is not retried, and the fix is named", async (server, advice) => {
  const { send } = await startServer({ server, models: { "mock-model": { tools: false } } });
  expect((await send(says("Hi"), { tools })).failure).toEqual({
    kind: "rejected",
    message: expect.stringContaining(advice),
  });
});

test("a server that is given the wrong dialect names the setting", async () => {
  const { send } = await startServer({}, { preset: undefined });
  expect((await send(says("Hi"))).failure.message).toContain("tokenLimitField to max_completion_tokens");
});

test("a key with white space around it works, and a wrong one is kept out of the record", async () => {
  const { mock } = await startServer();
  expect(await (await startServer({}, { apiKey: ` ${mock.apiKey}\n` })).send(says("Hi"))).toMatchObject({ ok: true });
  const refused = await (await startServer({}, { apiKey: "a-wrong-key-of-some-length" })).send(says("Hi"));
  expect(refused.failure.message).toContain("The key was refused");
  expect(refused.failure.message + Buffer.from(refused.received)).not.toContain("a-wrong-key");
});
