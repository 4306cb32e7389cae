import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { calls, says } from "@roundtrip/testkit";
import { generateApi } from "swagger-typescript-api";
import { expect, onTestFinished, test } from "vitest";
import { clientOf, failure, useWorld } from "./api-fixtures";

const world = useWorld({ ROUNDTRIP_WRITES_PER_MINUTE: "40" });

test("a client that is generated from the OpenAPI document runs a task", async () => {
  const output = await mkdtemp(path.join(tmpdir(), "roundtrip-generated-"));
  onTestFinished(() => rm(output, { recursive: true }));
  const spec = await clientOf(world.product.url).json("GET", "/openapi.json");
  await generateApi({ spec, output, fileName: "client.ts", silent: true, unwrapResponseData: true });
  const { Api } = await import(path.join(output, "client.ts"));
  // It is told no address: that is in the document.
  const { api } = new Api({ securityWorker: () => ({ headers: world.member.headers }) });

  world.mock.script(calls("read_file", { path: "stock.txt" }), says("Seven."));
  const { items } = await api.listAgents({ limit: 10 });
  const { id } = await api.createThread({ agent: items.find(({ name }) => name === "helper").name });
  await api.putFile(id, "stock.txt", "Seven crates", { type: "text/plain" });
  const { runId } = await api.sendMessage(id, { text: "How many crates?" });
  await expect
    .poll(() => api.getRun(runId))
    .toMatchObject({ status: "done", answer: "Seven.", calls: [{ status: "ok" }] });
  expect((await api.getSentRequest(runId, 2, { all: true })).blocks.at(-1).text).toContain("Seven crates");
});

test("a short list comes in pages too", async () => {
  const first = await world.member.json("GET", "/agents?limit=2");
  const second = await world.member.json("GET", `/agents?limit=2&cursor=${first.nextCursor}`);
  expect([...first.items, ...second.items].map(({ name }) => name)).toEqual(["brief", "demo", "helper"]);
  expect(second.nextCursor).toBeNull();
});

test("one person's writes are limited, and their reads, their Stop and other people are not affected", async () => {
  const { admin, member, mock } = world;
  mock.script(says("Never", { fault: { holdHeaders: true } }));
  const threadId = await admin.newThread();
  const runId = await admin.say(threadId, "Hello");
  const rename = () => admin.send("PATCH", `/threads/${threadId}`, { body: '{"title":"Again"}' });
  const replies = await Promise.all(Array.from({ length: 45 }, rename));
  expect(replies.filter(({ status }) => status === 200)).toHaveLength(38);

  const refused = await rename();
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);
  expect(await failure(refused)).toMatch(
    /^429 too_fast: You have used up your 40 writes a minute\. Try again in \d+ s\.$/,
  );
  await admin.json("POST", `/runs/${runId}/stop`);
  await admin.runOnce("stopped", runId);
  await member.newThread();
});
