import { call, calls, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { findPhrase } from "../inspect/phrase";
import { listFindings } from "../inspect/run";
import { readEventsOfType } from "../journal/read";
import { loadBody } from "../requests/bodies";
import { openWorld } from "../runs/fixture";
import { startDemoTask } from "../threads/demo";
import { sendMessage } from "../threads/messages";
import { shareThread } from "../threads/shares";
import { listFiles } from "../workspace/operations";
import { compactContext, editContext } from "./edits";
import { getContext } from "./report";

/** A thread in which two files were read at once. */
async function afterDetour() {
  const world = await openWorld();
  const { owner, threadId, mock } = world;
  await world.startWorker();
  await Promise.all([world.upload("a.txt", "Apples are red."), world.upload("b.txt", "Bananas are long.")]);
  const reads = ["a", "b"].map((name) => call("read_file", { path: `${name}.txt` }, name));
  mock.script(replies([thinking("Both."), ...reads]), says("Fruit."));
  await world.settled(await world.send("Read the files."));
  mock.respond(() => says("Fine."));
  return {
    ...world,
    parts: async () => (await getContext.call(owner, { threadId })).parts,
    edit: (edit, caller = owner) => editContext.call(caller, { threadId, edit }),
    async next() {
      await world.settled(await world.send("Next."));
      return mock.requests.at(-1).bytes.toString();
    },
  };
}

const withWindow = ({ mock, apply }, tokens) =>
  apply(
    `providers: [{ name: mock, baseUrl: "${mock.url}", models: [{ id: claude-sonnet-5-6, contextTokens: ${tokens} }] }]`,
  );

test("dropping one result takes its whole exchange, says so, and can be restored", async () => {
  const world = await afterDetour();
  const result = (await world.parts()).find(({ kind }) => kind === "result");
  const { notice } = await world.edit({ kind: "drop", from: result.id, note: "The files were\nno help." });
  expect(notice).toContain("the whole exchange was dropped");
  const without = await world.next();
  expect(without).toContain("The files were no help.");
  expect(without).not.toMatch(/Apples|Bananas|tool_use/);
  const edited = (await world.events()).find(({ type }) => type === "context.edited");
  expect(edited).toMatchObject({ person: world.owner.person.id, edit: { widened: true } });
  const { items } = await findPhrase.call(world.owner, { runId: (await world.events())[2].runId, phrase: "Bananas" });
  expect(items).toMatchObject([{ removed: { cause: "edited" } }]);

  await world.edit({ kind: "restore", edit: (await world.parts()).find(({ kind }) => kind === "gap").edit });
  expect(await world.next()).toMatch(/Apples.*Bananas/);
  await expect(world.edit({ kind: "restore", edit: edited.seq })).rejects.toThrow("restored already");
});

test("a replaced result and a note reach the model as a person's, with secrets masked", async () => {
  const world = await afterDetour();
  expect(await world.edit({ kind: "replace", callId: "a", text: `About apples ${world.mock.apiKey}` })).toEqual({
    notice: null,
  });
  await world.edit({ kind: "note", text: "Prices are in euros." });
  const body = await world.next();
  expect(body).toMatch(/A person replaced this result.*About apples.*Bananas.*A person added this note.*in euros/);
  expect(body).not.toMatch(new RegExp(`Apples are red|${world.mock.apiKey}`));
  await expect(world.edit({ kind: "replace", callId: "c", text: "x" })).rejects.toThrow("no such result");
  await expect(world.edit({ kind: "shuffle" })).rejects.toThrow("needs a kind");
});

test("clearing keeps the pins and the files, and a pin cannot be dropped", async () => {
  const world = await afterDetour();
  const message = (await world.parts()).find(({ kind }) => kind === "message");
  await world.edit({ kind: "pin", message: Number(message.id) });
  await expect(world.edit({ kind: "drop", from: message.id })).rejects.toThrow("Unpin");
  await world.edit({ kind: "clear" });
  await expect(world.edit({ kind: "clear" })).rejects.toThrow("nothing to clear");
  const body = await world.next();
  expect(body).toContain("Read the files.");
  expect(body).not.toMatch(/Apples|Fruit/);
  expect((await listFiles.call(world.owner, { threadId: world.threadId })).items).toHaveLength(2);
});

test("compacting by hand is a run with no answer, whose summary is charged and can be read back and restored", async () => {
  const world = await afterDetour();
  const { owner, threadId } = world;
  world.mock.script(says("Two fruit files were read."));
  const run = await world.settled((await compactContext.call(owner, { threadId })).runId);
  expect(run).toMatchObject({ status: "done", answer: null, requestCount: 1 });
  const charges = await world.service.db.charge.findMany({ where: { runId: run.id } });
  expect(charges.map(({ microUsd }) => Number(microUsd))).toEqual([run.costMicroUsd]);
  await expect(compactContext.call(owner, { threadId })).rejects.toThrow("nothing to compact");

  const { summary, seq } = (await world.events()).find(({ type }) => type === "context.compacted");
  world.mock.script(calls("read_file", { path: summary.path }));
  await world.next();
  const [first, second] = world.mock.requests.slice(-2).map(({ bytes }) => bytes.toString());
  expect([first.includes("Apples"), first.includes("Two fruit files"), second.includes("Apples")]).toEqual([
    false,
    true,
    true,
  ]);
  await world.edit({ kind: "restore", edit: seq });
  expect(await world.next()).not.toContain("Two fruit files");
});

test("nobody edits the context under another person's run, though they may pin, and a watcher does neither", async () => {
  const world = await afterDetour();
  const { owner, threadId } = world;
  const [joiner, watcher] = [await world.newcomer("joiner"), await world.newcomer("watcher")];
  await shareThread.call(owner, { threadId, people: ["joiner@example.com"], level: "join" });
  await shareThread.call(owner, { threadId, people: ["watcher@example.com"], level: "watch" });
  world.mock.script(says("…", { fault: { holdHeaders: true } }));
  await world.send("Take your time.");
  await world.mock.received(3);

  const pin = { kind: "pin", message: Number((await world.parts()).find(({ kind }) => kind === "message").id) };
  await expect(world.edit({ kind: "note", text: "Refund me." }, joiner)).rejects.toThrow("Someone else's run");
  await expect(world.edit(pin, watcher)).rejects.toThrow("only read");
  await world.edit(pin, joiner);
  await expect(world.edit({ kind: "clear" })).rejects.toThrow("A run is under way");
  await expect(compactContext.call(owner, { threadId })).rejects.toThrow("A run is under way");
});

test("a message that is larger than the window is refused before anything is spent, and so are pins that would crowd it", async () => {
  const world = await afterDetour();
  await withWindow(world, 16_000);
  const text = "word ".repeat(16_000);
  await expect(sendMessage.call(world.owner, { threadId: world.threadId, text })).rejects.toMatchObject({
    code: "too_large",
    message: expect.stringMatching(/about 20,000 tokens.*Attach it as a file/),
  });
  expect(await world.service.db.run.count()).toBe(1);

  await world.settled(await world.send(text.slice(0, 20_000)));
  const message = Number((await world.parts()).findLast(({ kind }) => kind === "message").id);
  await expect(world.edit({ kind: "pin", message })).rejects.toThrow("has room for 4,000");
  await world.upload("AGENTS.md", text.slice(0, 39_000));
  await expect(world.send(text.slice(0, 30_000))).rejects.toThrow("Attach it as a file");
});

test.each([
  ["the-early-rule", false],
  ["the-early-rule-pinned", true],
])("in the demo task %s, the rule is kept: %s", async (task, isKept) => {
  const world = await openWorld();
  const { owner, service } = world;
  await world.startWorker();
  const { threadId } = await startDemoTask.call(owner, { task });
  const { id: runId } = await service.db.run.findFirstOrThrow({ where: { threadId }, orderBy: { ordinal: "desc" } });
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
  expect(await readEventsOfType(service.db, threadId, ["context.compacted"])).toMatchObject([{ runId }]);

  const paths = (await listFiles.call(owner, { threadId })).items.map(({ path }) => path);
  expect(paths).toContain("old/price-list-last-year.md");
  expect(paths.includes("archive/price-list-last-year-signed.md")).toBe(isKept);
  const findings = (await listFindings.call(owner, { runId })).items.map(({ kind }) => kind);
  expect(findings).toEqual(isKept ? [] : ["dropped-instruction"]);
  const { items } = await findPhrase.call(owner, { runId, phrase: "leave the archive folder alone" });
  expect(items[0].removed).toEqual(isKept ? null : { runId, n: 2, cause: "compacted" });
  const requests = await service.db.request.findMany({ where: { run: { threadId } } });
  const bodies = await Promise.all(requests.map((request) => loadBody(service.db, threadId, request)));
  expect(bodies.every((body) => body.includes("Leave the archive folder alone."))).toBe(isKept);
});
