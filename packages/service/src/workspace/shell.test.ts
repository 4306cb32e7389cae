import { call, replies, says } from "@roundtrip/testkit";
import { booksOf, reconciling, sheetsOf } from "@roundtrip/testkit/documents";
import { engineNames } from "@roundtrip/tools";
import { describe, expect, test } from "vitest";
import { getApproval, getApprovalChanges } from "../approvals/detail";
import { decideApproval, listApprovals } from "../approvals/operations";
import { books, openOffice } from "../folders/fixture";
import { getHealth } from "../health/report";
import { stopRun } from "../runs/operations";
import { createThread } from "../threads/operations";
import { getFile, putFile } from "./operations";

const shell = (command) => call("shell", { command });
const pending = async ({ owner }) => ({ approvalId: (await listApprovals.call(owner, {})).items[0].id });

describe.each(engineNames)("under %s", (engine) => {
  async function open(skip) {
    const world = await openOffice({ settings: { shell: engine } });
    const { workers } = await getHealth.call(world.other);
    skip(workers[0].shellFallbackReason !== null, workers[0].shellFallbackReason);
    expect(workers).toMatchObject([{ shell: engine }]);
    return world;
  }

  test("200 invoices are reconciled against a ledger in a group's folder", { timeout: 300_000 }, async ({ skip }) => {
    const { owner, threadId, mock, save, act } = await open(skip);
    const { files, mismatches } = await booksOf(200);
    for (const [path, content] of files) await save(path, content);

    const { status, results } = await act(
      call("read_file", { path: `${books}/ledger.xlsx`, sheet: "Ledger" }),
      call("search_files", { query: "INV-1007", path: `${books}/invoices` }),
      call("shell", reconciling(books)),
      call("write_file", { path: "mismatches.xlsx", from: ["mismatches.csv"] }),
    );

    expect([status, ...results.map((result) => result.status)]).toEqual(["done", "ok", "ok", "ok", "ok"]);
    expect(results[1].text).toContain("INV-1007.pdf");
    expect(results[2].text).toContain("200 invoices, 199 ledger rows");
    const { content } = await getFile.call(owner, { threadId, path: "mismatches.xlsx" });
    expect(await sheetsOf(content)).toEqual({
      mismatches: [["Invoice", "Problem", "Invoiced", "Booked"], ...mismatches],
    });
    expect(new Set(mismatches.map(([, problem]) => problem)).size).toBe(3);
    expect(mock.requests[0].body.tools.find(({ name }) => name === "shell").description).toContain(
      `The engine is ${engine}`,
    );
  });

  test("a command gets its own thread's files, and neither another's nor the service's secrets", async ({ skip }) => {
    const { service, owner, upload, act } = await open(skip);
    const { id: threadId } = await createThread.call(owner, { agent: "helper" });
    await putFile.call(owner, { threadId, path: "theirs.txt", content: Buffer.from("canary") });
    await upload("mine.txt", "plain");
    const [{ text }] = (await act(shell("grep -r . /workspace /tmp /converted; env"))).results;
    expect(text).toContain("mine.txt:plain");
    for (const secret of ["canary", service.settings.secret, service.settings.databaseUrl, "masked"])
      expect(text).not.toContain(secret);
  });
});

test("a command's changes are asked about with their diff, and are then kept without running it again", async () => {
  const world = await openOffice({
    rules: '{ name: look, tool: "files:write", when: { path: { under: out } }, effect: ask }',
  });
  const { owner, threadId } = world;
  await world.upload("out/a.txt", "one\n");
  const { runId, status } = await world.act(shell("echo $RANDOM$RANDOM >> out/a.txt; echo x > free.txt"));
  const ref = await pending(world);
  const { files } = await getApprovalChanges.call(owner, ref);

  expect([status, await world.contents({ threadId })]).toEqual(["waiting", { "out/a.txt": "one\n" }]);
  expect(await getApproval.call(owner, ref)).toMatchObject({ staged: true, changesFiles: true });
  expect(files).toMatchObject([
    { kind: "created", path: "free.txt" },
    { kind: "changed", diff: { added: 1, removed: 0 } },
  ]);
  await expect(decideApproval.call(owner, { ...ref, decision: "approve", input: { command: "true" } })).rejects.toThrow(
    /cannot be edited/,
  );
  await decideApproval.call(owner, { ...ref, decision: "approve" });
  await world.settled(runId);
  expect(await world.contents({ threadId })).toEqual({
    "free.txt": "x\n",
    "out/a.txt": `one\n${files[1].diff.hunks[0][1].text}\n`,
  });
});

test("one change that is denied, by a rule or a person, keeps all of them out", async () => {
  const world = await openOffice({
    rules: `{ name: never, tool: "files:write", when: { path: { under: locked } }, effect: deny },
            { name: look, tool: "files:write", when: { path: { under: out } }, effect: ask }`,
  });
  const { runId } = await world.act(
    shell("mkdir locked; echo > locked/a; echo > b"),
    shell("mkdir out; echo > out/a; echo > b"),
  );
  await decideApproval.call(world.owner, { ...(await pending(world)), decision: "deny" });
  await world.settled(runId);
  expect((await world.resultsOf(runId)).map(({ status }) => status)).toEqual(["denied", "denied"]);
  expect(await world.contents({ threadId: world.threadId })).toEqual({});
});

test("a command that needs leave is not run to show its changes, and that leave is none to keep them", async () => {
  const world = await openOffice({
    rules: '{ name: run, tool: shell, effect: ask }, { name: keep, tool: "files:write", effect: ask }',
  });
  const { runId } = await world.act(shell("echo > a"));
  const first = await pending(world);
  expect(await getApprovalChanges.call(world.owner, first)).toBeNull();
  await decideApproval.call(world.owner, { ...first, decision: "approve" });
  expect(await world.settled(runId)).toMatchObject({ status: "waiting" });
  await decideApproval.call(world.owner, { ...(await pending(world)), decision: "approve" });
  expect(await world.settled(runId)).toMatchObject({ status: "done" });
  expect(await world.contents({ threadId: world.threadId })).toEqual({ a: "\n" });
});

test("Stop ends a command, and nothing of it is kept", async () => {
  const world = await openOffice();
  world.mock.script(replies([call("shell", { command: "echo > a; sleep 250", seconds: 300 })]), says("Unused."));
  const runId = await world.send("Go");
  await expect.poll(async () => (await world.events()).at(-1).type, { timeout: 30_000 }).toBe("call.started");
  await stopRun.call(world.owner, { runId });
  expect(await world.settled(runId)).toMatchObject({ status: "stopped" });
  expect(await world.contents({ threadId: world.threadId })).toEqual({});
});
