import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { says, startMockOpenAi } from "@roundtrip/testkit";
import { pngOf } from "@roundtrip/testkit/documents";
import { everythingServer, filesystemServer } from "@roundtrip/testkit/mcp";
import { listenOnLoopback } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { sendMessage } from "../../threads/messages";
import { createThread } from "../../threads/operations";
import { openMcpWorld } from "./fixture";
import { checkMcpConnector } from "./operations";

/** Connects the server, and shows that both strict mocks take every one of its tools. */
async function open(entry) {
  const [world, openAi] = await Promise.all([
    openMcpWorld(),
    startMockOpenAi({ server: "openai", models: { strict: {} } }),
  ]);
  onTestFinished(() => openAi.close());
  await world.connect(entry);
  const { tools, problem } = await checkMcpConnector.call(world.other, { name: "wiki" });
  expect([problem, tools.filter((tool) => tool.problem)]).toEqual([null, []]);
  expect(tools.length).toBeGreaterThan(10);
  await world.startWorker();

  await world.apply(`
    providers: [{ name: second, kind: openai-compatible, preset: openai, baseUrl: "${openAi.url}", apiKey: ${openAi.apiKey}, models: [{ id: strict, contextTokens: 200000 }] }]
    agents: [{ name: second, model: second/strict, instructions: Help., tools: [wiki.*] }]`);
  for (const [agent, mock] of [
    ["helper", world.mock],
    ["second", openAi],
  ]) {
    mock.script(says("Hello."));
    const { id: threadId } = await createThread.call(world.owner, { agent });
    const { runId } = await sendMessage.call(world.owner, { threadId, text: "Hello." });
    const { status, message } = await world.settled(runId);
    expect(status, message).toBe("done");
    expect(mock.requests[0].body.tools).toHaveLength(tools.length);
  }
  return world;
}

async function everythingOverHttp() {
  const { port, close } = await listenOnLoopback(createServer());
  await close();
  const { command, args } = everythingServer("streamableHttp");
  const child = spawn(command, args, { env: { PORT: `${port}` }, stdio: ["ignore", "ignore", "pipe"] });
  onTestFinished(() => child.kill());
  let said = "";
  while (!said.includes("listening")) said += await once(child.stderr, "data");
  return { url: `http://127.0.0.1:${port}/mcp` };
}

const lastImages = async (world) => (await world.events()).findLast(({ type }) => type === "call.ended").images;

test.each([
  ["stdio", everythingServer],
  ["HTTP", everythingOverHttp],
])("server-everything works over %s", async (_, start) => {
  const world = await open(await start());
  expect(await world.use("get-sum", { a: 2, b: 3 })).toEqual({ status: "ok", text: "The sum of 2 and 3 is 5." });
  expect((await world.use("get-tiny-image")).text).toContain("[Picture 1]");
  expect(await lastImages(world)).toHaveLength(1);
  const weather = await world.use("get-structured-content", { location: "Chicago" });
  expect(JSON.parse(weather.text)).toMatchObject({ temperature: expect.any(Number) });
  expect((await world.use("get-resource-links", { count: 1 })).text).toMatch(/\[Link: .*demo:/);
  expect((await world.use("get-resource-reference")).text).toContain("plaintext resource");
  expect((await world.use("trigger-long-running-operation", { duration: 0.2, steps: 2 })).text).toContain("completed");
  expect((await world.use("get-env")).text).not.toMatch(/ROUNDTRIP|DATABASE|HOME/);
});

test("server-filesystem reads, writes and refuses", async () => {
  const folder = await realpath(await mkdtemp(path.join(tmpdir(), "roundtrip-mcp-")));
  onTestFinished(() => rm(folder, { recursive: true }));
  const [notes, picture] = [path.join(folder, "notes.txt"), path.join(folder, "a.png")];
  await writeFile(picture, await pngOf(8, 8));
  const world = await open(filesystemServer(folder));
  expect((await world.use("write_file", { path: notes, content: "Tea at four." })).status).toBe("ok");
  expect(await readFile(notes, "utf8")).toBe("Tea at four.");
  expect(await world.use("read_text_file", { path: notes })).toEqual({ status: "ok", text: "Tea at four." });
  expect(await world.use("read_media_file", { path: picture })).toEqual({ status: "ok", text: "[Picture 1]" });
  expect(await world.use("read_text_file", { path: `${folder}-beside/a.txt` })).toMatchObject({
    status: "error",
    text: expect.stringContaining("Access denied"),
  });
});
