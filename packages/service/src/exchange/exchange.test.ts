import { secretPlaceholder } from "@roundtrip/harness";
import { calls, says } from "@roundtrip/testkit";
import pg from "pg";
import { expect, test, vi } from "vitest";
import { copyThread } from "../forks/copy";
import { findPhrase } from "../inspect/phrase";
import { inspectRun } from "../inspect/run";
import { readEvents } from "../journal/read";
import { limits } from "../limits";
import { getRequestBody, getRequestReply } from "../requests/operations";
import { openWorld } from "../runs/fixture";
import { sendMessage } from "../threads/messages";
import { deleteThread } from "../threads/operations";
import { putFile } from "../workspace/operations";
import { exportRuns } from "./export-runs";
import { exportThread } from "./export-thread";
import { importThread } from "./import";

async function textOf(exported) {
  let whole = "";
  for await (const part of (await exported).text(new AbortController().signal)) whole += part;
  return whole;
}

async function exportedThread() {
  const world = await openWorld();
  await world.upload("a.txt", "Müller 倉庫 \u2028 a-password-of-the-future");
  await world.startWorker();
  world.mock.script(calls("read_file", { path: "a.txt" }), says("Read."), says("Welcome."));
  const runIds = [];
  for (const text of ["Read it", "Thanks"]) runIds.push((await world.settled(await world.send(text))).id);
  const file = await textOf(exportThread.call(world.owner, { threadId: world.threadId }));
  const importing = (text, caller = world.other) => importThread.call(caller, { content: Buffer.from(text) });
  return { ...world, runIds, file, lines: file.trimEnd().split("\n"), importing };
}

test("an export imports with the same bytes and trace, to be read only, and costs nothing", async () => {
  const { owner, other, service, threadId, runIds, file, importing } = await exportedThread();
  const imported = await importing(Buffer.from(`\ufeff${file.replaceAll("\n", "\r\n")}`, "utf16le"));
  expect(imported).toMatchObject({ format: "roundtrip", requestCount: 3, skipped: [] });
  for (const [index, runId] of runIds.entries()) {
    const copy = imported.runIds[index];
    for (const operation of [getRequestBody, getRequestReply]) {
      expect(await operation.call(other, { runId: copy, n: 1 })).toEqual(await operation.call(owner, { runId, n: 1 }));
    }
    const { trace } = await inspectRun.call(owner, { runId });
    expect((await inspectRun.call(other, { runId: copy })).trace).toEqual({ ...trace, runId: copy });
  }
  const there = { threadId: imported.threadId };
  await expect(sendMessage.call(other, { ...there, text: "More" })).rejects.toThrow("can only be read");
  await expect(putFile.call(other, { ...there, path: "b", content: Buffer.of(1) })).rejects.toThrow("can only be read");
  await expect(inspectRun.call(owner, { runId: imported.runIds[0] })).rejects.toThrow("no such run");
  expect(await service.db.charge.count()).toBe(3);

  await deleteThread.call(owner, { threadId });
  expect((await findPhrase.call(other, { runId: imported.runIds[0], phrase: "倉庫" })).heldBy).toEqual([2]);
  await deleteThread.call(other, there);
  expect(await service.db.requestPiece.count()).toBe(0);
});

test("a cut, changed or shuffled export names its line, and stores nothing", async () => {
  const { service, lines, importing } = await exportedThread();
  const at = (type) => lines.findIndex((line) => JSON.parse(line).type === type);
  const [body, queued] = [at("request.body"), at("run.queued")];
  for (const [changed, problem] of [
    [lines.slice(0, 9), 'Line 9 is the last, but not the "end" record'],
    [[...lines.slice(0, 4), lines[4].slice(0, 20)], "Line 5 is cut off."],
    [
      lines.with(body, lines[body].replace("Read it", "Burn it")),
      `Line ${body + 1} holds a request that does not match`,
    ],
    [lines.toSpliced(body, 1), `Line ${body + 1} starts a request whose body`],
    [lines.toSpliced(queued, 1), `Line ${queued + 1} is a "message.added" record that is out of order`],
  ]) {
    await expect(importing(changed.join("\n"))).rejects.toThrow(problem);
  }
  expect(await service.db.thread.count()).toBe(1);
});

test("an unknown record is counted, and a run that the export caught midway is ended", async () => {
  const { other, lines, importing } = await exportedThread();
  const started = lines.findIndex((line) => JSON.parse(line).type === "request.started");
  const imported = await importing([...lines.slice(0, started + 1), '{"type":"dream.had"}', lines.at(-1)].join("\n"));
  expect(imported.skipped).toEqual([{ type: "dream.had", count: 1 }]);
  const { trace } = await inspectRun.call(other, { runId: imported.runIds[0] });
  expect(trace).toMatchObject({ status: "stopped", phase: null, requests: [{ failure: { kind: "stopped" } }] });
});

test("a credential that is held here is masked on the way in, and its requests no longer pass for exact", async () => {
  const { other, apply, mock, file, importing } = await exportedThread();
  await apply(
    `providers: [{ name: later, baseUrl: "${mock.url}", apiKey: a-password-of-the-future, models: [{ id: claude-sonnet-5-6 }] }]`,
  );
  const { threadId, runIds } = await importing(file);
  expect(await textOf(exportThread.call(other, { threadId }))).not.toContain("a-password-of-the-future");
  const { trace } = await inspectRun.call(other, { runId: runIds[0] });
  expect(trace.requests.map(({ reconstructed }) => reconstructed)).toEqual([undefined, true]);
});

test("filtered runs export as one complete request a line, for those who may read them", async () => {
  const { owner, other, service, mock, threadId, newcomer } = await exportedThread();
  const lines = (await textOf(exportRuns.call(other, { status: "done" }))).trimEnd().split("\n");
  const records = lines.map((line) => JSON.parse(line));
  expect(records.map(({ body }) => body)).toEqual(mock.requests.map(({ body }) => body));
  expect(records[1]).toMatchObject({ n: 2, person: "owner@example.com", outcome: { blocks: [{ text: "Read." }] } });
  expect(await service.db.auditEntry.count({ where: { action: "thread.exported" } })).toBe(1);
  expect(await textOf(exportRuns.call(owner, { status: "failed" }))).toBe("");
  expect(await textOf(exportRuns.call(await newcomer("stranger"), {}))).toBe("");
  expect(await textOf(exportThread.call(owner, { threadId, format: "markdown" }))).toMatch(
    /^# `Read it`.*Call to `read_file`.*Welcome\./s,
  );
});

test("an agent that has switched key shapes off gets them, and still no held credential", async () => {
  const { apply, mock, send, settled, upload, startWorker } = await openWorld();
  const key = `ghp_${"aB3".repeat(12)}`;
  await apply(
    `agents: [{ name: helper, model: mock/claude-sonnet-5-6, instructions: ${key}, tools: [files], maskKeyShapes: false }]`,
  );
  await upload("a.txt", `${key} ${mock.apiKey}`);
  await startWorker();
  mock.script(calls("read_file", { path: "a.txt" }), says("Read."));
  await settled(await send(`${key} ${mock.apiKey}`));
  const sent = JSON.stringify(mock.requests[1].body);
  expect([key, secretPlaceholder, mock.apiKey].map((text) => sent.split(text).length - 1)).toEqual([3, 2, 0]);
});

test("a long import, and a fork of it, are stored whole and a few rows at a time", async () => {
  const { owner, service } = await openWorld();
  const turn = [
    { type: "user", parentUuid: null, message: { content: "Hello" } },
    { type: "assistant", message: { content: "Yes." } },
  ];
  const content = Buffer.from(
    Array(200)
      .fill(turn)
      .flat()
      .map((record) => JSON.stringify(record))
      .join("\n"),
  );
  const query = vi.spyOn(pg.Client.prototype, "query");
  const { threadId, runIds } = await importThread.call(owner, { content });
  const events = await readEvents(service.db, threadId, 0, 2 ** 31 - 1);
  const { agentId } = await service.db.thread.findUniqueOrThrow({ where: { id: threadId } });
  const fork = { ownerId: owner.person.id, agentId };
  const forkId = await copyThread(service.db, { threadId, events, at: new Date() }, fork);

  expect(runIds).toHaveLength(200);
  expect(events.length).toBeGreaterThan(2 * limits.insertedRowsAtOnceMax);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(await service.db.event.count({ where: { threadId: forkId } })).toBe(events.length);
  const inserts = query.mock.calls.map(([{ text }]) => text).filter((text) => text?.startsWith("INSERT"));
  expect(Math.max(...inserts.map((text) => text.split(/\),\s*\(/).length))).toBe(limits.insertedRowsAtOnceMax);
});

test("an import of more than 100,000 events is refused", async () => {
  const { owner } = await openWorld();
  const line = `${JSON.stringify({ type: "user", message: { content: "Hello" } })}\n`;
  const content = Buffer.from(line.repeat(100_001));
  await expect(importThread.call(owner, { content })).rejects.toThrow("is past the limit of 100,000 events");
});

test("a small transcript that keeps going back to one long message is refused before it fills memory", async () => {
  const { owner } = await openWorld();
  const again = (_, n) => [
    { type: "user", parentUuid: "long", message: { content: `${n}?` } },
    { type: "assistant", message: { content: "Yes." } },
  ];
  const long = { type: "user", uuid: "long", message: { content: "word ".repeat(200_000) } };
  const records = [long, ...Array.from({ length: 5_000 }, again).flat()];
  const content = Buffer.from(records.map((record) => JSON.stringify(record)).join("\n"));
  await expect(importThread.call(owner, { content })).rejects.toThrow(/Line 401 .* 200 million/);
});
