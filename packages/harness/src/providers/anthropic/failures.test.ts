import { fails, replays, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { limits } from "../../limits";
import { listAnthropicModels } from "./discover";
import { startProvider } from "./fixture";

const failure = (kind, advice) => ({ ok: false, failure: { kind, message: expect.stringContaining(advice) } });

test.each([
  [400, "rejected", "refused the request (400)"],
  [401, "rejected", "The key was refused"],
  [402, "rejected", "billing problem"],
  [403, "rejected", "may not use this model"],
  [404, "rejected", "Check the model's id"],
  [408, "transient", "timed out"],
  [409, "transient", "(409)"],
  [413, "context", "Drop or clear some of it"],
  [429, "transient", "rate limit"],
  [500, "transient", "had a fault (500)"],
  [504, "transient", "(504)"],
  [529, "transient", "overloaded"],
])("a %i is %s, says %j and quotes the provider, and the SDK does not retry it", async (status, kind, advice) => {
  const { send, mock } = await startProvider();
  const exchange = await send(fails(status, { message: "Their words" }));
  expect(exchange).toMatchObject({ ...failure(kind, advice), httpStatus: status, usage: undefined });
  expect(exchange.failure.message).toContain('"Their words"');
  expect(JSON.parse(Buffer.from(exchange.received)).request_id).toBe(exchange.providerRequestId);
  expect(mock.requests).toHaveLength(1);
});

test.each([
  ["invalid_request_error", "prompt is too long: 3 tokens > 2 maximum", "context"],
  ["authentication_error", "No", "rejected"],
  ["rate_limit_error", "Slow down", "transient"],
  ["api_error", "Oops", "transient"],
  ["constructor", "A type from the future", "transient"],
])("a %s inside a stream (%j) is %s", async (type, message, kind) => {
  const { send } = await startProvider();
  const sse = `event: error\ndata: ${JSON.stringify({ type: "error", error: { type, message } })}\n\n`;
  expect(await send(replays(sse))).toMatchObject(failure(kind, message));
});

test("a prompt over the window is told apart from other 400s", async () => {
  const { send } = await startProvider({ models: { tiny: { contextTokens: 2 } } });
  expect(await send(says("Never"), { model: { id: "tiny" } })).toMatchObject(failure("context", "too long"));
});

test.each([
  [{ "retry-after": "7" }, 7000],
  [{ "retry-after": "0.5" }, 500],
  [{ "retry-after": "0" }, 0],
  [{ "retry-after": "7", "retry-after-ms": "250" }, 250],
  [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
  [{ "retry-after": "soon" }, undefined],
  [{ "retry-after": "-1" }, undefined],
  [{}, undefined],
])("the headers %j ask for a wait of %s ms", async (headers, ms) => {
  const { send } = await startProvider();
  expect((await send(fails(429, { headers }))).retryAfterMs).toBe(ms);
});

test("retry-after may be a date", async () => {
  const { send } = await startProvider();
  const inAYear = new Date(Date.now() + 365 * 86_400_000).toUTCString();
  const { retryAfterMs } = await send(fails(529, { headers: { "retry-after": inAYear } }));
  expect(Math.round(retryAfterMs / 86_400_000)).toBe(365);
});

test.each([
  [500, "false", "rejected"],
  [400, "true", "transient"],
])("a %i with x-should-retry: %s is %s", async (status, told, kind) => {
  const { send } = await startProvider();
  expect((await send(fails(status, { headers: { "x-should-retry": told } }))).failure.kind).toBe(kind);
});

test("a proxy's error page is kept whole, and the message stays short", async () => {
  const { send } = await startProvider();
  const body = `<html>${"Bad gateway. ".repeat(1000)}</html>`;
  const exchange = await send(fails(502, { body }));
  expect(exchange).toMatchObject(failure("transient", "(502)"));
  expect(exchange.failure.message.length).toBeLessThan(limits.providerMessageCharsMax + 100);
  expect(Buffer.from(exchange.received).toString()).toBe(body);
});

test.each([0, limits.providerMessageCharsMax - 30])(
  "a key quoted %i characters into an error is not kept",
  async (n) => {
    const apiKey = "gateway-0123456789abcdefghijklmnopqrstuvwxyz";
    const { send } = await startProvider({ apiKey });
    const exchange = await send(fails(401, { message: "x".repeat(n) + apiKey }));
    expect(exchange.failure.message + Buffer.from(exchange.received)).not.toContain(apiKey.slice(0, 20));
  },
);

test("a redirect is not followed, so the key goes nowhere else", async () => {
  const { send } = await startProvider();
  const { mock: elsewhere } = await startProvider();
  const exchange = await send(fails(307, { headers: { location: `${elsewhere.url}/v1/messages` } }));
  expect(exchange).toMatchObject(failure("rejected", "redirect"));
  expect(elsewhere.requests).toEqual([]);
});

test("a provider that is down is named, with the cause", async () => {
  const { send, mock } = await startProvider();
  await mock.close();
  const advice = `${new URL(mock.url).host} could not be reached (ECONNREFUSED)`;
  expect(await send(says("Never"))).toMatchObject(failure("transient", advice));
});

test("an address that ends in /v1 gets that advice", async () => {
  const { send, mock } = await startProvider();
  const exchange = await send(says("Never"), { model: { baseUrl: `${mock.url}/v1` } });
  expect(exchange).toMatchObject(failure("rejected", "should not end in /v1"));
});

test.each(["sk-ant-abc…xyz", "sk-ant-first\nsecond"])(
  "the key %j, which no header can hold, is blamed",
  async (apiKey) => {
    const { send, mock } = await startProvider();
    const blamed = failure("rejected", "The key holds");
    expect(await send(says("Never"), { model: { apiKey } })).toMatchObject(blamed);
    expect(await listAnthropicModels({ baseUrl: mock.url, apiKey })).toMatchObject(blamed);
  },
);

test("listing models checks the key and gives each model's window", async () => {
  const { mock } = await startProvider();
  const { models } = await listAnthropicModels({ baseUrl: mock.url, apiKey: mock.apiKey });
  expect(models).toContainEqual(expect.objectContaining({ id: "claude-haiku-4-5", contextTokens: 200_000 }));
  expect(await listAnthropicModels({ baseUrl: mock.url, apiKey: "wrong" })).toMatchObject(
    failure("rejected", "The key was refused"),
  );
});

test("a 400 for an empty account is called a billing problem, and the quote ends in one full stop", async () => {
  const { send } = await startProvider();
  const exchange = await send(fails(400, { message: "Your credit balance is too low." }));
  expect(exchange.failure.message).toMatch(/^The provider reports a billing problem.*too low"\.$/);
});
