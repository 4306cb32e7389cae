import { openService, readOpenApi, readSettings, saveConnector, workspaceLimits } from "@roundtrip/service";
import { says, startMockAnthropic, startMockOpenAi } from "@roundtrip/testkit";
import { createTestDatabase } from "@roundtrip/testkit/database";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../../../server/limits";
import { describeApi } from "../../../server/rest/openapi";
import { sections } from "../../../server/rest/routes";
import { blankTool, blankValues, toSaveInput, toToolEntry } from "../connector-values";
import { suggestionsFor, withImported } from "./merge";
import { pack, packLimits } from "./pack";
import { isUsable, rowsOf, withTokens } from "./rows";

async function readOwnApi() {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  const service = await openService(
    readSettings({ DATABASE_URL: database.url, ROUNDTRIP_SECRET: "a secret that only tests use" }),
  );
  onTestFinished(() => service.close());
  const admin = { service, person: { role: "admin" } };
  const document = JSON.stringify(describeApi(sections, "https://roundtrip.test"));
  const reading = await readOpenApi.call(admin, { source: { gzip: await pack(new Blob([document])) } });
  return { reading, usable: withTokens(reading).filter(isUsable) };
}

test("every route of Roundtrip's own API can be a tool, but those that take bytes", async () => {
  const { reading } = await readOwnApi();
  expect(reading.operations).toHaveLength(Object.values(sections).flat().length);
  const problems = reading.operations.flatMap((operation) => operation.problem ?? []);
  expect(problems.filter((problem) => !/^Its body is application\/(octet-stream|zip)/.test(problem))).toEqual([]);
  expect(suggestionsFor(blankValues, reading)).toMatchObject({
    baseUrl: expect.stringContaining("https://roundtrip.test"),
    headers: [{ name: "Authorization" }],
  });
});

test("the form saves imported tools exactly as they were read", async () => {
  const { reading, usable } = await readOwnApi();
  const chosen = usable.slice(0, reading.toolsMax);
  const values = { ...blankValues, name: "self", baseUrl: "https://a.test", tools: withImported([], chosen) };
  expect(saveConnector.input.parse(toSaveInput(values)).tools).toEqual(chosen.map(({ endpoint }) => endpoint));
});

test("both strict providers take them", async () => {
  const { usable } = await readOwnApi();
  const [anthropic, openAi] = await Promise.all([startMockAnthropic(), startMockOpenAi()]);
  onTestFinished(() => Promise.all([anthropic.close(), openAi.close()]));
  const tools = usable.map(({ endpoint }) => endpoint);
  const common = { max_tokens: 100, stream: true, messages: [{ role: "user", content: "Hello" }] };
  async function ask(mock, path, headers, body) {
    mock.script(says("Hello."));
    const init = { method: "POST", headers: { "content-type": "application/json", ...headers } };
    const response = await fetch(mock.url + path, { ...init, body: JSON.stringify(body) });
    expect([response.status, mock.refused, await response.text()]).toEqual([
      200,
      [],
      expect.stringContaining("Hello."),
    ]);
  }
  await ask(
    anthropic,
    "/v1/messages",
    { "x-api-key": anthropic.apiKey, "anthropic-version": "2023-06-01" },
    {
      ...common,
      model: "claude-sonnet-5-6",
      tools: tools.map(({ name, description, input }) => ({ name, description, input_schema: input })),
    },
  );
  // OpenAI takes only so many in one request.
  for (let start = 0; start < tools.length; start += 128) {
    await ask(
      openAi,
      "/chat/completions",
      { authorization: `Bearer ${openAi.apiKey}` },
      {
        ...common,
        max_tokens: undefined,
        max_completion_tokens: 100,
        model: "mock-model",
        tools: tools.slice(start, start + 128).map(({ name, description, input }) => ({
          type: "function",
          function: { name, description, parameters: input },
        })),
      },
    );
  }
});

test("importing again replaces a tool in its place, and keeps what the admin decided", async () => {
  const { usable } = await readOwnApi();
  const [first, second] = usable.filter(({ method }) => method === "POST");
  const decided = { description: "Old.", rule: "none", timeoutSeconds: "90", idempotent: true };
  const [one, two] = withImported([], [first, second]).map((tool) => ({ ...tool, ...decided }));
  const own = { ...blankTool(), name: "own" };
  const tools = withImported([one, own, { ...two, path: "/old" }], [second, first]);
  expect(toToolEntry(tools[0])).toEqual({ ...first.endpoint, timeoutSeconds: 90, idempotent: true });
  expect(tools).toMatchObject([{ id: one.id, rule: "none" }, own, { path: second.endpoint.path, idempotent: false }]);
});

test("an address or a header that the draft has is not suggested", () => {
  const values = { ...blankValues, baseUrl: "https://mine.test", headers: [{ name: "authorization", value: null }] };
  const reading = { servers: ["https://theirs.test"], headers: [{ name: "Authorization" }] };
  expect(suggestionsFor(values, reading)).toEqual({ baseUrl: undefined, headers: [] });
});

test("a search keeps the operations that have all its words, under their tags", () => {
  const listed = [
    { name: "a", method: "GET", path: "/orders", tag: "Shop" },
    { name: "b", method: "GET", path: "/orders/old", tag: "" },
    { name: "c", method: "POST", path: "/orders", tag: "Shop" },
    { name: "d", method: "GET", path: "/sales", summary: "Paid orders", tag: "Shop" },
  ];
  expect(rowsOf(listed, " Orders get").map((row) => row.title ?? row.key)).toEqual(["Shop", "a", "d", "No tag", "b"]);
});

test("what the browser agrees to upload is what the server takes", () => {
  expect(packLimits.documentBytesMax).toBe(workspaceLimits.openApi.bytesMax);
  expect((packLimits.packedBytesMax * 4) / 3).toBeLessThan(limits.jsonBytesMax);
});
