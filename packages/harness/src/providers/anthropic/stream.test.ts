import { call, calls, fails, redacted, replays, replies, says, text, thinking } from "@roundtrip/testkit";
import { expect, onTestFinished, test, vi } from "vitest";
import { limits } from "../../limits";
import { startProvider } from "./fixture";

const frames = (...events) =>
  events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
const opening = (usage = { input_tokens: 10, output_tokens: 1 }) => [
  { type: "message_start", message: { usage } },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hi 😀" } },
  { type: "content_block_stop", index: 0 },
];
const stopping = (usage = { output_tokens: 5 }) => ({
  type: "message_delta",
  delta: { stop_reason: "end_turn" },
  usage,
});
const whole = frames(...opening(), stopping(), { type: "message_stop" });
const saidHi = { ok: true, blocks: [{ type: "text", text: "Hi 😀" }] };

/** Passes the mock's response through `transformer`, as a proxy on the way might. */
const through = (transformer) => async (url, init) => {
  const response = await fetch(url, init);
  return new Response(response.body.pipeThrough(new TransformStream(transformer(init.signal))), response);
};

function useFakeTimeouts() {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => void vi.useRealTimers());
}

test("blocks arrive whole and in order, and text and thinking are shown as they come", async () => {
  const { send } = await startProvider();
  const shown = { "text.delta": "", "thinking.delta": "" };
  const blocks = [thinking("Let me see."), redacted(), text("One."), text("Two."), call("look", {}, "a")];
  const exchange = await send(replies(blocks, { chunkChars: 3 }), {
    onDelta: (type, piece) => {
      shown[type] += piece;
    },
  });
  expect(shown).toEqual({ "text.delta": "One.\n\nTwo.", "thinking.delta": "Let me see." });
  expect(exchange).toMatchObject({
    httpStatus: 200,
    providerRequestId: expect.stringMatching(/^req_/),
    blocks: [
      { type: "reasoning", text: "Let me see." },
      { type: "reasoning", text: "", native: { block: { type: "redacted_thinking" } } },
      { type: "text", text: "One." },
      { type: "text", text: "Two." },
      { type: "call", id: "a", name: "look", input: "{}" },
    ],
  });
});

test.each([
  ["end_turn", "end"],
  ["stop_sequence", "end"],
  ["tool_use", "end"],
  ["max_tokens", "cut"],
  ["model_context_window_exceeded", "cut"],
  ["pause_turn", "unfinished"],
  ["compaction", "unfinished"],
])("the stop reason %s is a reply that is %j", async (stopReason, stop) => {
  const { send } = await startProvider();
  expect(await send(says("Hi 😀", { stopReason }))).toMatchObject({ ...saidHi, stop, stopReason });
});

test.each([
  ["refusal", { category: "cyber" }, "refusal", "declined to answer (category: cyber)"],
  ["refusal", { category: null }, "refusal", "declined to answer. Reword"],
  ["schema_enforcement_failed", undefined, "transient", "could not finish"],
  ["server_timeout", { resumption: "token" }, "transient", "could not finish"],
  ["something_new", undefined, "rejected", "(something_new), so none of its calls ran"],
])(
  "the stop reason %s with %j yields no call, and is still charged",
  async (stopReason, stopDetails, kind, message) => {
    const { send } = await startProvider();
    const exchange = await send(calls("refund", {}, { stopReason, stopDetails, usage: { output_tokens: 9 } }));
    expect(exchange).toMatchObject({
      failure: { kind, message: expect.stringContaining(message) },
      usage: { output: 9 },
    });
    expect(exchange).not.toHaveProperty("blocks");
    expect(exchange).not.toHaveProperty("estimated");
  },
);

test.each([
  ["error", "overloaded"],
  ["close", "ended before it was complete"],
  ["reset", "broke off"],
])("a stream that ends in %j can be retried, and its output is charged as an estimate", async (next, message) => {
  const { send, mock } = await startProvider();
  const exchange = await send(says("x".repeat(900), { chunkChars: 300, fault: { after: 2, next } }));
  expect(exchange).toMatchObject({
    failure: { kind: "transient", message: expect.stringContaining(message) },
    usage: { output: 200 },
    estimated: true,
  });
  expect(mock.requests).toHaveLength(1);
});

test.each([
  ["no message_stop", frames(...opening(), stopping())],
  ["a frame that is not JSON", `${frames(...opening())}event: content_block_delta\ndata: {"ty\n\n`],
  ["a delta for no block", frames({ ...opening()[2], index: 7 }, stopping(), { type: "message_stop" })],
  ["nothing in it", ""],
])("a stream with %s is never taken for a reply", async (_name, sse) => {
  const { send } = await startProvider();
  expect(await send(replays(sse))).toMatchObject({ ok: false, failure: { kind: "transient" } });
});

test("frames without an event name are read", async () => {
  const { send } = await startProvider();
  expect(await send(says("Hi 😀", { fault: { unnamedFrames: true } }))).toMatchObject(saidHi);
});

test.each([
  ["unknown events and comments", `: keep-alive\n\n${frames({ type: "weather" })}${whole}`],
  ["padded JSON", whole.replaceAll("}\n", "     }  \n")],
  ["CRLF line ends", whole.replaceAll("\n", "\r\n")],
  ["a gateway's [DONE]", `${whole}data: [DONE]\n\n`],
])("a stream with %s is read, and kept byte for byte", async (_name, sse) => {
  const { send } = await startProvider();
  const exchange = await send(replays(sse));
  expect(exchange).toMatchObject(saidHi);
  expect(Buffer.from(exchange.received).toString()).toBe(sse);
});

test("a character split between packets survives", async () => {
  const { send } = await startProvider();
  const fetch = through(() => ({
    transform(chunk, next) {
      for (const byte of chunk) next.enqueue(Uint8Array.of(byte));
    },
  }));
  expect(await send(replays(whole), { model: { fetch } })).toMatchObject(saidHi);
});

test("cut arguments are not repaired", async () => {
  const { send } = await startProvider();
  const input = '{"path":"a","body":"hal';
  const exchange = await send(calls("write", input, { stopReason: "max_tokens", chunkChars: 5 }));
  expect(exchange).toMatchObject({ stop: "cut", blocks: [{ type: "call", input }] });
});

test("later usage overwrites earlier usage, except where it is null", async () => {
  const { send } = await startProvider();
  const first = { input_tokens: 10, cache_read_input_tokens: 1000, cache_creation_input_tokens: 50, output_tokens: 3 };
  const last = { input_tokens: 12, cache_read_input_tokens: null, output_tokens: 40 };
  const { usage } = await send(replays(frames(...opening(first), stopping(last), { type: "message_stop" })));
  expect(usage).toEqual({ input: 12, cacheRead: 1000, cacheWrite: 50, output: 40 });
});

test("a stop while the provider holds its headers closes the connection", async () => {
  const { send, mock } = await startProvider();
  const stop = new AbortController();
  const exchange = send(says("Never", { fault: { holdHeaders: true } }), { signal: stop.signal });
  const { closed } = await mock.received(1);
  stop.abort();
  await closed;
  expect(await exchange).toMatchObject({ failure: { kind: "stopped" }, usage: undefined });
});

test("a stop in mid-stream is not mistaken for the end of the reply", async () => {
  const { send, mock } = await startProvider();
  const stop = new AbortController();
  const step = says("One two three", { chunkChars: 4, fault: { after: 1, next: "hang" } });
  const exchange = await send(step, { signal: stop.signal, onDelta: () => stop.abort() });
  await mock.requests[0].closed;
  expect(exchange).toMatchObject({ failure: { kind: "stopped" }, estimated: true });
});

test("a request that was stopped before it began is not sent", async () => {
  const { send, mock } = await startProvider();
  expect(await send(says("Never"), { signal: AbortSignal.abort() })).toMatchObject({ failure: { kind: "stopped" } });
  expect(mock.requests).toEqual([]);
});

test("a provider that never sends its headers is given up on", async () => {
  const { send, mock } = await startProvider();
  useFakeTimeouts();
  const exchange = send(says("Never", { fault: { holdHeaders: true } }));
  await mock.received(1);
  vi.advanceTimersByTime(limits.headersTimeoutMs);
  expect(await exchange).toMatchObject({ failure: { kind: "transient", message: expect.stringContaining("in time") } });
});

test("a provider that goes silent in mid-stream is given up on", async () => {
  const { send } = await startProvider();
  useFakeTimeouts();
  const exchange = await send(says("One two", { chunkChars: 4, fault: { after: 1, next: "hang" } }), {
    onDelta: () => vi.advanceTimersByTime(limits.streamIdleTimeoutMs),
  });
  expect(exchange).toMatchObject({ failure: { kind: "transient", message: expect.stringContaining("went silent") } });
});

test("a reply that goes on for over an hour is given up on, though it is never silent", async () => {
  const { send } = await startProvider();
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => void vi.useRealTimers());
  const fetch = through(() => ({
    transform(chunk, controller) {
      vi.advanceTimersByTime(limits.replyMsMax + 1);
      controller.enqueue(chunk);
    },
  }));
  const exchange = await send(says("One two", { chunkChars: 4, fault: { after: 1, next: "hang" } }), {
    model: { fetch },
  });
  expect(exchange).toMatchObject({ failure: { message: expect.stringContaining("not complete after 60 minutes") } });
});

test("a reply of over 64 MB is cut off, and not asked for again", async () => {
  const { send } = await startProvider();
  const comment = Buffer.from(`: ${"x".repeat(2 ** 16)}\n\n`);
  const fetch = through(() => ({
    start(controller) {
      for (let bytes = 0; bytes <= limits.replyBytesMax; bytes += comment.length) controller.enqueue(comment);
    },
  }));
  const exchange = await send(says("Never", { fault: { after: 0, next: "hang" } }), { model: { fetch } });
  expect(exchange).toMatchObject({ failure: { kind: "rejected", message: expect.stringContaining("over 64 MB") } });
});

test("a complete reply stands even if a proxy then keeps the connection open", async () => {
  const { send } = await startProvider();
  const fetch = through((signal) => ({
    flush: () => new Promise((_resolve, reject) => signal.addEventListener("abort", () => reject(signal.reason))),
  }));
  expect(await send(replays(whole), { model: { fetch } })).toMatchObject(saidHi);
});

test("a web page with status 200 points at the address", async () => {
  const { send } = await startProvider();
  expect(await send(fails(200, { body: "<h1>Welcome</h1>" }))).toMatchObject({
    failure: { kind: "rejected", message: expect.stringContaining("did not answer like Anthropic's API") },
  });
});
