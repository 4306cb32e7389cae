import { call, calls, replies, says, startMockConnector } from "@roundtrip/testkit";
import { mockProgram, textResult } from "@roundtrip/testkit/mcp";
import { expect, onTestFinished, test } from "vitest";
import { stopRun } from "../../runs/operations";
import { sendMessage } from "../../threads/messages";
import { createThread } from "../../threads/operations";
import { listConnectors } from "../operations";
import { openMcpWorld, startServer } from "./fixture";
import { checkMcpConnector, getMcpConnector, switchMcpTools } from "./operations";

const wiki = { name: "wiki" };

async function open(tools, entry = {}, protocol = "new") {
  const [world, server] = await Promise.all([openMcpWorld(), startServer({ tools, protocol })]);
  const applied = await world.connect({ url: server.url, ...entry });
  const worker = await world.startWorker();
  return { world, server, applied, worker };
}

test("apply contacts nobody, and the first run lists the server and calls it", async () => {
  const headers = { Authorization: "Bearer a-shared-token-of-the-team" };
  const echo = { name: "echo", run: ({ authorization }) => textResult(`You sent ${authorization}`) };
  const { world, server, applied } = await open([echo], { headers });
  expect(applied.warnings).toEqual([]);
  expect(await getMcpConnector.call(world.other, wiki)).toMatchObject({ server: null, checkedAt: null });

  const { status, text } = await world.use("echo");
  expect([status, server.calls[0].authorization]).toEqual(["ok", headers.Authorization]);
  expect(text).toMatch(/^You sent/);
  expect(text).not.toContain("a-shared-token");
  expect((await world.connect({ url: server.url })).changes).toEqual([]);
});

test("tools that are listed in another order leave the request's prefix as it is", async () => {
  const [a, b] = [{ name: "a" }, { name: "b" }];
  const { world, server } = await open([a, b]);
  await world.use("a");
  server.offer([b, a]);
  const { tools } = await checkMcpConnector.call(world.other, wiki);
  expect(tools.map(({ state }) => state)).toEqual(["accepted", "accepted"]);
  await world.use("b");
  expect(world.mock.requests[3].body.tools).toEqual(world.mock.requests[0].body.tools);
  expect((await world.events()).filter(({ type }) => type === "thread.configured")).toHaveLength(1);
});

test("long and dotted names get distinct safe ones, and rules use the real ones", async () => {
  const [name, long] = ["s".repeat(20), "t".repeat(53)];
  const world = await openMcpWorld();
  const server = await startServer({ tools: [long, "a.b", "a_b"].map((tool) => ({ name: tool })) });
  await world.apply(`
    connectors: [{ name: ${name}, url: "${server.url}" }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: ["${name}.*"] }]
    rules:
      - { name: all, tool: "${name}.*", effect: allow }
      - { name: dotted, tool: ${name}.a.b, effect: deny, when: { n: { above: 0 } } }`);
  await world.startWorker();
  world.mock.respond(({ body }) =>
    body.messages.length > 1 ? says("Done.") : replies(body.tools.map((tool) => call(tool.name, { n: 1 }))),
  );
  const run = await world.settled(await world.send("Call them all."));
  expect(world.offered()).toEqual([1, 2, 3].map(() => expect.stringMatching(/^[\w-]{1,64}$/)));
  expect(run.calls.map(({ tool, status }) => [tool, status])).toEqual([
    [`${name}.a.b`, "denied"],
    [`${name}.a_b`, "ok"],
    [`${name}.${long}`, "ok"],
  ]);
  expect(server.calls.map((each) => each.name)).toEqual(["a_b", long]);
});

test("odd schemas reach the provider adapted, and a bad one blocks no other", async () => {
  const text = { type: "string", nullable: true };
  const schemas = {
    any: { type: "object", anyOf: [{ properties: { id: text }, required: ["id"] }, { required: ["title"] }] },
    bad: { type: "object", properties: { a: { type: "words" } } },
    list: { type: "object", properties: { tags: { type: "array" }, by: { $ref: "#/$defs/by" } }, $defs: { by: text } },
  };
  const { world } = await open(Object.entries(schemas).map(([name, inputSchema]) => ({ name, inputSchema })));
  expect(await world.use("any", { id: null })).toEqual({ status: "ok", text: '{"id":null}' });
  expect(await world.use("any", {})).toMatchObject({ status: "error", text: expect.stringContaining("is missing") });
  expect(world.offered()).toEqual(["wiki__any", "wiki__list"]);
  const { tools } = await getMcpConnector.call(world.other, wiki);
  expect(tools.map(({ problem }) => problem)).toEqual([
    undefined,
    expect.stringContaining("cannot be used"),
    undefined,
  ]);
});

test.each(["new", "old"])(
  "Stop cancels a long call on the %s protocol, and its outcome is unknown",
  async (protocol) => {
    const { world, server } = await open([{ name: "slow", run: () => new Promise(() => {}) }], {}, protocol);
    world.mock.script(calls("wiki__slow"));
    const runId = await world.send("Take your time.");
    const { signal } = await server.received(1);
    await stopRun.call(world.owner, { runId });
    expect(await world.settled(runId)).toMatchObject({ status: "stopped", calls: [{ status: "unknown" }] });
    await expect.poll(() => signal.aborted).toBe(true);
  },
);

test.each([
  ["the server's hint", undefined, "unknown", 1],
  ["an admin's readOnly", [{ name: "find", readOnly: true }], "ok", 2],
  ["an admin's idempotent", [{ name: "find", idempotent: true }], "ok", 2],
])("whether a call is repeated by the next worker goes by %s", async (_, tools, status, sent) => {
  const annotations = { readOnlyHint: true, idempotentHint: true };
  const run = () => (server.calls.length === 1 ? new Promise(() => {}) : textResult("Found."));
  const { world, server, worker } = await open([{ name: "find", annotations, run }], { tools });
  world.mock.script(calls("wiki__find"), says("Done."));
  const runId = await world.send("Find it.");
  await server.received(1);
  await worker.close(AbortSignal.abort());
  await world.startWorker();
  expect(await world.settled(runId)).toMatchObject({ status: "done", calls: [{ status }] });
  expect(server.calls).toHaveLength(sent);
});

test("a server that is down fails its own calls only", async () => {
  const { world, server } = await open([{ name: "a" }]);
  const shop = await startMockConnector();
  onTestFinished(() => shop.close());
  await world.use("a");
  await server.close();
  await world.apply(`
    connectors:
      - { name: shop, baseUrl: "${shop.url}", tools: [{ name: find, method: GET, path: / }] }
      - { name: never, kind: mcp, url: "${server.url}" }
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: Help., tools: [wiki.*, shop.*, never.*] }]
    rules: [{ name: shop, tool: shop.find, effect: allow }]`);
  world.mock.script(replies([call("wiki__a"), call("shop__find")]), says("Done."));
  const run = await world.settled(await world.send("Both."));
  expect(run).toMatchObject({ status: "done", calls: [{ status: "error" }, { status: "ok" }] });
  expect(JSON.stringify(world.mock.requests.at(-1).body)).toMatch(/Nothing was sent to wiki.*could not connect/);
  expect(await listConnectors.call(world.other)).toContainEqual(
    expect.objectContaining({ name: "never", isFailing: true }),
  );
});

test("a tool that is switched off in the middle of a run is not called", async () => {
  const { world, server } = await open([{ name: "a" }]);
  const { promise, resolve } = withResolvers();
  world.mock.respond(({ body }) => (body.messages.length > 1 ? says("Done.") : promise.then(() => calls("wiki__a"))));
  const runId = await world.send("Go.");
  await world.mock.received(1);
  await switchMcpTools.call(world.other, { ...wiki, off: ["a"] });
  resolve();
  expect(await world.settled(runId)).toMatchObject({ status: "done", calls: [{ status: "error" }] });
  expect(server.calls).toEqual([]);
});

function withResolvers() {
  const made = {};
  made.promise = new Promise((resolve) => Object.assign(made, { resolve }));
  return made;
}

test("many runs share one program, whose secret variables are masked", async () => {
  const world = await openMcpWorld();
  await world.connect({
    ...mockProgram(),
    env: { WIKI_TOKEN: "a-token-in-a-variable", WIKI_HOME: "/srv/the-wiki/pages" },
  });
  await checkMcpConnector.call(world.other, wiki);
  await world.startWorker(undefined, { runsPerPerson: 20 });
  world.mock.respond(({ body }) => (body.messages.length > 1 ? says("Done.") : calls("wiki__about")));
  const start = async () => {
    const { id: threadId } = await createThread.call(world.owner, { agent: "helper" });
    return world.settled((await sendMessage.call(world.owner, { threadId, text: "Who?" })).runId);
  };
  await Promise.all(Array.from({ length: 20 }, start));
  const results = world.mock.requests.flatMap(({ body }) => JSON.stringify(body.messages[2]?.content[0].content) ?? []);
  expect(results).toHaveLength(20);
  expect(new Set(results).size).toBe(1);
  expect(results[0]).toMatch(/pid.*the-wiki/);
  expect(results[0]).not.toContain("a-token-in-a-variable");
});
