import Anthropic from "@anthropic-ai/sdk";
import { afterEach, beforeEach, expect, test } from "vitest";
import { calls, fails, type MockAnthropic, replays, replies, says, startMockAnthropic, text, thinking } from "../index";

let mock: MockAnthropic;
let client: Anthropic;
beforeEach(async () => {
  mock = await startMockAnthropic({ models: { "house-model": { contextTokens: 5000 } } });
  client = new Anthropic({ baseURL: mock.url, apiKey: mock.apiKey, maxRetries: 0 });
});
afterEach(() => mock.close());

const hi = { role: "user", content: "Hi" };
const request = { model: "claude-sonnet-5-6", max_tokens: 1000, messages: [hi] };
const send = (fields = {}) => client.messages.stream({ ...request, ...fields }).finalMessage();
const open = (options?) => client.messages.create({ ...request, stream: true }, options);

async function read(stream) {
  const seen = { types: [], content: "", error: undefined };
  try {
    for await (const { type, delta } of await stream) {
      seen.types.push(type);
      seen.content += delta?.text ?? delta?.partial_json ?? "";
    }
  } catch (error) {
    seen.error = error;
  }
  return seen;
}

test("queued steps come first, then the responder", async () => {
  mock.script(calls("list_dir", { path: "." }));
  mock.respond(({ body }) => says(`You said ${body.messages[0].content}`));
  expect(await send()).toMatchObject({
    stop_reason: "tool_use",
    content: [{ name: "list_dir", input: { path: "." } }],
  });
  expect(await send()).toMatchObject({ stop_reason: "end_turn", content: [{ text: "You said Hi" }] });
});

test("a request that nothing was scripted for is refused, and a refused request takes no step", async () => {
  await expect(send()).rejects.toMatchObject({ status: 400 });
  mock.script(says("Kept."));
  await expect(send({ top_p: 1 })).rejects.toThrow("top_p");
  expect(await client.messages.create(request)).toMatchObject({ content: [{ text: "Kept." }] });
  expect(mock.refused).toEqual([expect.stringContaining("no step left"), expect.stringContaining("top_p")]);
});

test("a request is kept with its exact bytes and its usage", async () => {
  mock.script(says("Hello", { usage: { output_tokens: 77 } }));
  const arrived = mock.received(1);
  const { usage } = await send();
  expect((await arrived).bytes.toString()).toBe(JSON.stringify({ ...request, stream: true }));
  expect(usage).toMatchObject({ ...mock.requests[0].usage, output_tokens: 77 });
});

test("raw arguments are streamed byte for byte, and chunks never split an emoji", async () => {
  const cut = '{"zebra": 1,  "content":"😀x';
  mock.script(calls("write", cut, { stopReason: "max_tokens", chunkChars: 1 }));
  let joined = "";
  for await (const { delta } of await open()) {
    expect(delta?.partial_json?.isWellFormed()).not.toBe(false);
    joined += delta?.partial_json ?? "";
  }
  expect(joined).toBe(cut);
});

test("thinking has text only when the request asks for it", async () => {
  mock.respond(() => replies([thinking("Hm."), text("So.")]));
  expect((await send()).content[0]).toMatchObject({ thinking: "", signature: expect.stringMatching(/./) });
  expect((await send({ thinking: { type: "adaptive", display: "summarized" } })).content[0].thinking).toBe("Hm.");
});

test("a paused turn can be sent back as it came", async () => {
  mock.script(replies([thinking(""), text("Half way ")], { stopReason: "pause_turn" }), says("Done."));
  const { content } = await send();
  await send({ messages: [hi, { role: "assistant", content }] });
  expect(mock.refused).toEqual([]);
});

test.each([
  ["close", undefined],
  ["reset", expect.any(Error)],
  ["error", expect.objectContaining({ type: "overloaded_error", status: undefined })],
])("the %s fault ends the stream after the given deltas", async (next, error) => {
  mock.script(says("abcdef", { chunkChars: 2, fault: { after: 2, next } }));
  const seen = await read(open());
  expect(seen).toMatchObject({ content: "abcd", error });
  expect(seen.types).not.toContain("message_stop");
});

test("a held stream goes on when its promise settles", async () => {
  let release: (value: unknown) => void;
  const next = new Promise((resolve) => {
    release = resolve;
  });
  mock.script(says("abcdef", { chunkChars: 2, fault: { after: 1, next } }));
  const stream = client.messages.stream(request);
  await stream.emitted("text");
  expect(stream.currentMessage.content).toMatchObject([{ text: "ab" }]);
  release(undefined);
  expect(await stream.finalText()).toBe("abcdef");
});

test.each([{ holdHeaders: true }, { after: 0, next: "hang" }])(
  "with %o the mock sees the client leave",
  async (fault) => {
    mock.script(says("Never sent", { fault }));
    const controller = new AbortController();
    const seen = read(open({ signal: controller.signal }));
    const { closed } = await mock.received(1);
    controller.abort();
    await closed;
    expect((await seen).content).toBe("");
  },
);

test("the SDK drops unnamed frames", async () => {
  mock.script(says("Hello", { fault: { unnamedFrames: true } }));
  expect(await read(open())).toEqual({ types: [], content: "", error: undefined });
});

test("scripted failures and recordings are sent as given, and are not refusals", async () => {
  mock.script(
    fails(429, { headers: { "retry-after": "7" } }),
    fails(502, { body: "<h1>Bad gateway</h1>" }),
    replays('event: message_stop\ndata: {"type":"message_stop"   }\n\n'),
  );
  const { error } = await read(open());
  expect([error.type, error.headers.get("retry-after")]).toEqual(["rate_limit_error", "7"]);
  await expect(send()).rejects.toThrow("502 <h1>Bad gateway</h1>");
  expect((await read(open())).types).toEqual(["message_stop"]);
  expect(mock.refused).toEqual([]);
});

test("the cache is read by a request that extends an earlier one, and by no other", async () => {
  mock.respond(() => says("Fine."));
  const first = { system: "word".repeat(1000), cache_control: { type: "ephemeral" } };
  const longer = (turns) => [
    hi,
    ...Array(turns)
      .fill([{ role: "assistant", content: "Fine" }, hi])
      .flat(),
  ];
  const split = async (fields) => {
    const { usage } = await send({ ...first, ...fields });
    return [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens];
  };
  expect(await split({})).toEqual([0, 1001, 0]);
  expect(await split({ messages: longer(1) })).toEqual([0, 2, 1001]);
  expect(await split({ messages: longer(20) }), "beyond the look-back").toEqual([0, 1041, 0]);
  expect(await split({ system: "else".repeat(1000) }), "other instructions").toEqual([0, 1001, 0]);
  expect(await split({ cache_control: undefined }), "no breakpoint").toEqual([1001, 0, 0]);
  expect(await split({ system: "tiny" }), "under the minimum").toEqual([2, 0, 0]);
});

test("the Models API lists limits and thinking types, and needs the key", async () => {
  const { data } = await client.models.list();
  expect(data).toContainEqual(expect.objectContaining({ id: "house-model", max_input_tokens: 5000 }));
  expect(await client.models.retrieve("claude-haiku-4-5")).toMatchObject({
    max_tokens: 64_000,
    capabilities: { thinking: { types: { enabled: { supported: true }, adaptive: { supported: false } } } },
  });
  await expect(client.withOptions({ apiKey: "other" }).models.list()).rejects.toMatchObject({ status: 401 });
});
