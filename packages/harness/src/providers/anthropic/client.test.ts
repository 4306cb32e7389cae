import { says } from "@roundtrip/testkit";
import { afterEach, expect, test, vi } from "vitest";
import { listAnthropicModels } from "./discover";
import { startProvider } from "./fixture";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test.each([
  ["ANTHROPIC_API_KEY", "from-the-environment"],
  ["ANTHROPIC_AUTH_TOKEN", "from-the-environment"],
  ["ANTHROPIC_PROFILE", "from-the-environment"],
  ["ANTHROPIC_WORKSPACE_ID", "from-the-environment"],
  ["ANTHROPIC_WEBHOOK_SIGNING_KEY", "from-the-environment"],
  ["ANTHROPIC_OPEN_TELEMETRY", "true"],
  ["ANTHROPIC_CUSTOM_HEADERS", "Authorization: Bearer from-the-environment\nX-Extra: 1"],
  ["ANTHROPIC_CUSTOM_HEADERS", "Content-Type: text/plain"],
  ["ANTHROPIC_CUSTOM_HEADERS", "not a header name: 1"],
])("%s=%j changes nothing that is sent", async (name, value) => {
  const { send, mock } = await startProvider();
  await send(says("Hi"));
  vi.stubEnv(name, value);
  expect(await send(says("Hi"))).toMatchObject({ ok: true });
  const [before, after] = mock.requests;
  expect(after.headers).toEqual(before.headers);
  expect(after.bytes).toEqual(before.bytes);
  expect(await listAnthropicModels({ baseUrl: mock.url, apiKey: mock.apiKey })).toMatchObject({ ok: true });
});

test("ANTHROPIC_BASE_URL is not used, even by a provider without an address", async () => {
  const { send, mock } = await startProvider();
  const { mock: elsewhere } = await startProvider();
  vi.stubEnv("ANTHROPIC_BASE_URL", elsewhere.url);
  expect(await send(says("Hi"))).toMatchObject({ ok: true });

  const fetch = vi.fn(async () => new Response(null, { status: 500 }));
  const exchange = await send(says("Never"), { model: { baseUrl: "", fetch } });
  expect(exchange).toMatchObject({ failure: { kind: "rejected", message: expect.stringContaining("address") } });
  expect([mock.requests.length, elsewhere.requests.length, fetch.mock.calls.length]).toEqual([1, 0, 0]);
});

test("a provider without a key does not borrow the operator's", async () => {
  const { send, mock } = await startProvider();
  vi.stubEnv("ANTHROPIC_API_KEY", mock.apiKey);
  vi.stubEnv("ANTHROPIC_AUTH_TOKEN", mock.apiKey);
  expect(await send(says("Never"), { model: { apiKey: "" } })).toMatchObject({ httpStatus: 401 });
  expect(JSON.stringify(mock.requests[0].headers)).not.toContain(mock.apiKey);
});

test("ANTHROPIC_LOG puts no conversation in the logs", async () => {
  const { send } = await startProvider();
  vi.stubEnv("ANTHROPIC_LOG", "debug");
  const spies = ["debug", "info", "log", "warn", "error"].map((level) => vi.spyOn(console, level));
  await send(says("Hi"));
  expect(spies.flatMap((spy) => spy.mock.calls)).toEqual([]);
});
