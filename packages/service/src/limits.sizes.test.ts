import { createServer } from "node:http";
import { says } from "@roundtrip/testkit";
import { zipOf } from "@roundtrip/testkit/documents";
import { listenOnLoopback } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { parseSource } from "./config/source";
import { McpEntry } from "./connectors/mcp/schema";
import { ConnectorEntry } from "./connectors/schema";
import { importThread } from "./exchange/import";
import { forkRun } from "./forks/operations";
import { readEvents } from "./journal/read";
import { limits } from "./limits";
import { WebhookEntry } from "./notifications/schema";
import { Password } from "./people/schema";
import { parseInput } from "./platform/operation";
import { RunTexts } from "./review/words";
import { Conditions } from "./rules/conditions";
import { openWorld } from "./runs/fixture";
import { createSchedule, runSchedule } from "./schedules/operations";
import { askProvider } from "./sign-in/discovery";
import { rangeOf } from "./usage/range";
import { previewFile } from "./workspace/preview";

function lower(name, value) {
  const usual = limits[name];
  onTestFinished(() => void Object.assign(limits, { [name]: usual }));
  Object.assign(limits, { [name]: value });
}

const letters = (count) => "a".repeat(count);
const mapOf = (count, value) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`a${n}`, value]));
const nested = (levels) => (levels === 1 ? {} : { not: nested(levels - 1) });

const http = (more) => parseInput(ConnectorEntry, { name: "shop", baseUrl: "https://shop.example.com", ...more });
const toolsOf = (count) => Object.keys(mapOf(count)).map((name) => ({ name, method: "GET", path: "/" }));
const takes = (input) => http({ tools: [{ name: "find", method: "POST", path: "/find", input }] });
const program = (env) => parseInput(McpEntry, { name: "wiki", command: "wiki", env });
const when = (conditions) => parseInput(Conditions, conditions);
const fork = (result) => parseInput(forkRun.input, { runId: crypto.randomUUID(), request: 1, results: { a: result } });
const signWith = (key) => parseInput(WebhookEntry, { url: "https://hooks.example.com", secret: `whsec_${btoa(key)}` });

// Most of these are refinements, or within maps, where the walk over each operation's JSON schema does not find them.
test.each([
  ["a connector's tools", 200, (n) => http({ tools: toolsOf(n) }), "at most 200 tools"],
  ["a connector's headers", 50, (n) => http({ headers: mapOf(n, "a") }), "at most 50 headers"],
  ["a header", 8_192, (n) => http({ headers: { a: letters(n) } }), "A header can have at most 8,192 characters"],
  ["a program's variables", 50, (n) => program(mapOf(n, "a")), "at most 50 variables"],
  ["a variable", 8_192, (n) => program({ a: letters(n) }), "A variable can have at most 8,192 characters"],
  ["the levels of a tool's schema", 40, (n) => takes(nested(n)), "at most 40 levels deep"],
  ["a tool's schema", 50_000, (n) => takes({ title: letters(n - '{"title":""}'.length) }), "at most 50,000 characters"],
  ["a rule's conditions", 50, (n) => when(mapOf(n, { above: 1 })), "up to 50 arguments"],
  ["a condition's text", 2_000, (n) => when({ a: { equals: letters(n) } }), "at most 2,000 characters"],
  ["a condition's argument", 2_000, (n) => when({ [letters(n)]: { above: 1 } }), "at most 2,000 characters"],
  ["a result in a fork", 50_000, (n) => fork(letters(n)), "A result can have at most 50,000 characters"],
  ["a webhook's signing key", 64, (n) => signWith(letters(n)), "24 to 64 random bytes"],
])("%s: %i and no more", (_, max, give, refusal) => {
  give(max);
  expect(() => give(max + 1)).toThrow(refusal);
});

test("the shortest password", () => {
  parseInput(Password, letters(8));
  expect(() => parseInput(Password, letters(7))).toThrow("A password needs 8 to 1,024 characters.");
});

test("the uses of one anchor", () => {
  lower("configAliasesMax", 100);
  const use = (times) => parseSource(Buffer.from(`a: &a x\nb: [${"*a, ".repeat(times)}]`));
  expect(use(100).value.b).toHaveLength(100);
  expect(() => use(101)).toThrow("An anchor can be used at most 100 times");
});

test("the days of a range in Usage", () => {
  const until = (to) => rangeOf({ from: "2021-01-01", to }, { now: Date.now(), timeZone: "UTC" });
  until("2024-01-05");
  expect(() => until("2024-01-06")).toThrow("at most 1,100 days, and this has 1,101");
});

test.each([
  ["a run", "message.added", 120_000],
  ["a call's result", "call.ended", 5_000],
])("what a search finds of %s", (_, type, max) => {
  const texts = new RunTexts();
  texts.add({ type, text: `${" ".repeat(max - "inside".length)}insideout` });
  expect(texts.vector).toBe("'inside':1");
});

test("an identity provider's answer", async () => {
  const server = await listenOnLoopback(createServer(({ url }, response) => response.end(letters(+url.slice(1)))));
  onTestFinished(() => server.close());
  const ask = (bytes) => askProvider(`http://127.0.0.1:${server.port}/${bytes}`, {});
  expect(await (await ask(2 ** 20)).text()).toHaveLength(2 ** 20);
  await expect(ask(2 ** 20 + 1)).rejects.toThrow("sent too much: an answer can have at most 1 MB.");
});

test("an identity provider's time", async () => {
  lower("identityProviderMs", 20);
  const server = await listenOnLoopback(createServer((_, response) => response.write("{")));
  onTestFinished(() => server.close());
  await expect(askProvider(`http://127.0.0.1:${server.port}`, {})).rejects.toThrow("did not answer in 0.02 s");
});

test("an import's requests together", async () => {
  const { owner, service } = await openWorld();
  const turn = [
    { type: "user", message: { content: "Hello" } },
    { type: "assistant", message: { content: "Yes." } },
  ];
  const content = Buffer.from([...turn, ...turn].map((record) => JSON.stringify(record)).join("\n"));
  const { threadId } = await importThread.call(owner, { content });
  const events = await readEvents(service.db, threadId, 0, 100);
  const sent = events.reduce((sum, event) => sum + (event.type === "request.started" ? event.bytes : 0), 0);

  lower("importedSentCharsMax", sent);
  await importThread.call(owner, { content });
  lower("importedSentCharsMax", sent - 1);
  await expect(importThread.call(owner, { content })).rejects.toThrow(
    /^Line 4 is past the limit on requests: .* characters together.* Nothing was imported/,
  );
});

test("a file of standing instructions and a schedule's previous answer are cut, and say so", async () => {
  const { owner, upload, mock, startWorker, send, settled } = await openWorld();
  await upload("AGENTS.md", letters(40_000));
  await upload("CLAUDE.md", "b".repeat(40_001));
  await startWorker();
  mock.script(says("Fine."));
  await settled(await send("Go"));
  const told = mock.requests[0].body.system[0].text;
  expect(told).toMatch(/[^a]a{40000}(?!\n\[The file goes on)/);
  expect(told).toMatch(/[^b]b{40000}\n\[The file goes on\. Read it for the rest\.\]/);

  const entry = { name: "Digest", agent: "helper", prompt: "News?", cron: "0 3 * * *", timeZone: "UTC" };
  const { id: scheduleId } = await createSchedule.call(owner, entry);
  for (const chars of [20_000, 20_002, 1]) {
    mock.script(says(letters(chars), { chunkChars: chars }));
    await settled((await runSchedule.call(owner, { scheduleId })).runId);
  }
  const [whole, cut] = mock.requests.slice(-2).map(({ body }) => body.messages[0].content[0].text);
  expect(whole).toContain(letters(20_000));
  expect(cut).toMatch(/\na{15000}\n\[… 2 characters left out …\]\na{5000}\n/);
});

test("a preview's columns, cells and names are cut, and say so", async () => {
  const { owner, threadId, upload } = await openWorld();
  async function viewOf(path, content) {
    await upload(path, content);
    return (await previewFile.call(owner, { threadId, path })).view;
  }
  const sheetOf = async (cells) => (await viewOf("a.csv", cells.join())).sheets[0];
  const row = Array(100).fill("a");
  expect(await sheetOf(row)).toMatchObject({ rows: [row], cut: false });
  expect(await sheetOf([...row, "b"])).toMatchObject({ rows: [row], cut: true });
  expect((await sheetOf([letters(1_000), letters(1_001)])).rows).toEqual([[letters(1_000), `${letters(1_000)}…`]]);
  expect(await viewOf("a.zip", zipOf(mapOf(501, "")))).toMatchObject({ names: { length: 500 }, count: 501 });
});
