import { startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import * as service from "../index";
import { limits } from "../limits";
import { openWorld, runWithPicture } from "../runs/fixture";
import { installed } from "../setup/fixture";
import { audit } from "./record";

const { listAudit, exportAudit } = service;

/** Oldest first. */
const entriesOf = async (admin, filter) => (await listAudit.call(admin, { limit: 200, ...filter })).items.reverse();

async function chunksOf(admin, input) {
  const { text } = await exportAudit.call(admin, input);
  const chunks = [];
  for await (const chunk of text(new AbortController().signal)) chunks.push(chunk);
  return chunks;
}

const fill = ({ pool }, count) =>
  pool.query(
    `INSERT INTO audit_entries (actor, action, subject) SELECT 'a', 'test.filled', n FROM generate_series(1, ${count}) n`,
  );

test("the database itself refuses to change or remove an entry", async () => {
  const { service, admin } = await installed();
  const before = await entriesOf(admin);
  expect(before).not.toEqual([]);
  for (const sql of ["UPDATE audit_entries SET actor = 'x'", "DELETE FROM audit_entries", "TRUNCATE audit_entries"]) {
    await expect(service.pool.query(sql)).rejects.toThrow("append-only");
  }
  expect(await entriesOf(admin)).toEqual(before);
});

test("filters take their text literally, and a date alone covers its whole day", async () => {
  const { service, admin, member } = await installed();
  await service.db.auditEntry.createMany({
    data: [
      { at: "2020-03-01T00:00:00Z", actor: "ann@example.com", action: "test.made", subject: "100% a_b" },
      { at: "2020-03-01T23:59:59.999Z", actor: "Bo@example.com", action: "test.lost", subject: "100 axb" },
      { at: "2020-03-02T00:00:00Z", actor: "ann@example.com", action: "tests.made", subject: "back\\slash" },
    ],
  });
  const found = async (filter) =>
    (await entriesOf(admin, { to: "2021-01-01", ...filter })).map(({ action }) => action).join();
  expect(await found({ actor: " bo@ " })).toBe("test.lost");
  expect([await found({ action: "test" }), await found({ action: "test.made" })]).toEqual([
    "test.made,test.lost",
    "test.made",
  ]);
  expect([await found({ subject: "0% A_" }), await found({ subject: "k\\s" })]).toEqual(["test.made", "tests.made"]);
  expect([await found({ action: "%" }), await found({ actor: "\0", action: "\0", subject: "\ud800" })]).toEqual([
    "",
    "",
  ]);
  expect(await found({ from: "2020-03-01", to: "2020-03-01" })).toBe("test.made,test.lost");
  expect(await found({ from: "2020-03-02T01:00:00+01:00" })).toBe("tests.made");
  expect(await found({ from: "0000-01-01", to: "2020-03-01T00:00:00.001Z" })).toBe("test.made");
  await expect(found({ from: "2020-02-30" })).rejects.toThrow('"from" must be a date');
  await expect(listAudit.call(member(), {})).rejects.toMatchObject({ code: "forbidden" });
});

test("pages hold every entry once, and are shorter where entries are large", async () => {
  const { service, admin } = await installed();
  const after = { text: "x".repeat(limits.auditBatchBytes / 2) };
  for (const subject of "abcde") await audit(service.db, "system", { action: "test.made", subject, after });
  const pages = [];
  let cursor = null;
  do {
    const page = await listAudit.call(admin, { action: "test", limit: 3, cursor });
    pages.push(page.items.map(({ subject }) => subject).join(""));
    cursor = page.nextCursor;
  } while (cursor);
  expect(pages).toEqual(["ed", "cb", "a"]);
});

test("an export comes in batches, holds every match, and is itself on record", async () => {
  const { service, admin } = await installed();
  const count = 2 * limits.auditEntriesPerRead + 1;
  await fill(service, count);
  const chunks = await chunksOf(admin, { action: "test" });
  const entries = chunks.join("").trimEnd().split("\n").map(JSON.parse);
  expect(chunks).toHaveLength(3);
  expect(entries.map(({ subject }) => Number(subject))).toEqual(
    Array.from({ length: count }, (_, index) => count - index),
  );
  expect(await entriesOf(admin, { action: "audit" })).toMatchObject([
    { actor: "admin@example.com", action: "audit.exported", after: { format: "jsonl", action: "test" } },
  ]);
});

test("an export breaks off for someone who is no longer an admin", async () => {
  const { admin, member } = await installed();
  await expect(chunksOf({ ...admin, again: async () => member() }, {})).rejects.toMatchObject({ code: "forbidden" });
});

test("in CSV, what people wrote stays text", async () => {
  const { service, admin } = await installed();
  const cells = {
    "=1+1": `"'=1+1"`,
    "  @SUM(A1)": `"'  @SUM(A1)"`,
    "-2": `"'-2"`,
    "\t+3": `"'\t+3"`,
    "a;=1": `"a;=1"`,
    'Zoë, "Z"\nnext': `"Zoë, ""Z""\nnext"`,
  };
  for (const subject of Object.keys(cells))
    await audit(service.db, "system", { action: "test.made", subject, after: { a: "=1" } });
  const [head, ...rows] = (await chunksOf(admin, { format: "csv", action: "test" })).join("").trimEnd().split("\r\n");
  expect(head).toBe("\ufeffid,at,actor,action,subject,before,after");
  expect(rows.reverse().map((row) => row.split('"test.made",')[1])).toEqual(
    Object.values(cells).map((cell) => `${cell},,"{""a"":""=1""}"`),
  );
});

test("one visit is one entry, by whichever path, and an owner's own leaves none", async () => {
  const world = await openWorld();
  const { owner, other: admin, threadId } = world;
  const { runId, path, sha256 } = await runWithPicture(world, "A private matter");
  const input = { threadId, runId, n: 1, request: 1, path, sha256, index: 0, phrase: "private" };
  const reads = Object.entries(service).filter(
    ([name, { input }]) =>
      /^(get|list|preview|watch|find|inspect)/.test(name) && (input?.shape?.threadId || input?.shape?.runId),
  );
  expect(reads.length).toBeGreaterThanOrEqual(9);

  for (const [name, read] of reads) {
    await read.call(owner, input);
    await read.call(await world.newcomer(name.toLowerCase(), { role: "reviewer" }), input);
  }
  expect((await entriesOf(admin, { action: "thread.read" })).map(({ actor }) => actor)).toEqual(
    reads.map(([name]) => `${name.toLowerCase()}@example.com`),
  );

  const visit = () => Promise.all([...reads, ...reads].map(([, read]) => read.call(admin, input)));
  await visit();
  const visited = await entriesOf(admin, { actor: "other@" });
  expect(visited.map(({ action, after }) => `${action} ${after.by} ${after.path ?? after.part ?? ""}`).sort()).toEqual([
    "file.downloaded role a.png",
    "request.downloaded role body",
    "request.downloaded role reply",
    "thread.read role ",
  ]);
  expect(visited[0]).toMatchObject({ subject: `owner@example.com/${threadId}`, thread: { title: "A private matter" } });

  await service.shareThread.call(owner, { threadId, people: ["other@example.com"], level: "watch" });
  await visit();
  const grounds = (await entriesOf(admin, { actor: "other@", action: "thread.read" })).map(({ after }) => after.by);
  expect(grounds).toEqual(["role", "share"]);
});

test("a later visit is a new entry", async () => {
  const {
    service: { db },
    other: admin,
    threadId,
  } = await openWorld();
  const read = { actor: "other@example.com", action: "thread.read", subject: `owner@example.com/${threadId}` };
  const at = new Date(Date.now() - (limits.visitMinutes + 1) * 60_000);
  await db.$executeRaw`
    INSERT INTO audit_entries (at, actor, action, subject, after)
    VALUES (${at}, ${read.actor}, ${read.action}, ${read.subject}, '{"by":"role"}')`;
  await service.getThread.call(admin, { threadId });
  expect(await entriesOf(admin, read)).toHaveLength(2);
});

test("shares and a deletion outlive their thread in the log, and its words do not", async () => {
  const world = await openWorld();
  const { owner, other: admin, threadId } = world;
  await world.send("A private matter");
  for (const level of ["watch", "watch", "join"])
    await service.shareThread.call(owner, { threadId, people: ["other@example.com"], level });
  await service.unshareThread.call(owner, { threadId, person: "other@example.com" });
  await service.deleteThread.call(owner, { threadId });

  const entries = await entriesOf(admin, { subject: threadId });
  const as = (level) => ({ "person other@example.com": level });
  expect(entries.map(({ action, before, after }) => [action, before, after])).toEqual([
    ["thread.shared", {}, as("watch")],
    ["thread.shared", as("watch"), as("join")],
    ["thread.unshared", as("join"), {}],
    ["thread.deleted", { agent: "helper", runs: 1 }, null],
  ]);
  expect(JSON.stringify(entries)).not.toContain("private matter");
});

test("apply records what changed and no secret; a dry run, a refused file and a repeat record nothing", async () => {
  const { admin, apply } = await installed();
  const config = (secret, instructions) => `
    providers: [{ name: p, apiKey: key-${secret}, models: [{ id: claude-sonnet-5-6 }] }]
    connectors: [{ name: shop, baseUrl: "http://127.0.0.1:9", headers: { X-Key: key-${secret}, X-Same: hidden } }]
    agents: [{ name: a, model: p/claude-sonnet-5-6, instructions: ${instructions} }]`;
  await apply(config("hidden-1", "Old"), { dryRun: true });
  await expect(apply(config("hidden-1", "Old").replace("p/claude", "q/claude"))).rejects.toThrow("not connected");
  expect(await entriesOf(admin, { actor: "command line" })).toEqual([]);

  for (const yaml of [config("hidden-1", "Old"), config("hidden-1", "Old"), config("hidden-2", "New")])
    await apply(yaml);
  const entries = await entriesOf(admin, { actor: "command line" });
  expect(entries).toMatchObject([
    { action: "provider.created", subject: "p", before: null, after: { apiKey: "set" } },
    { action: "connector.created", subject: "shop", before: null },
    { action: "agent.created", subject: "a", before: null },
    { action: "provider.updated", before: { apiKey: "set" }, after: { apiKey: "changed" } },
    { action: "connector.updated", after: { headers: { "X-Key": "changed", "X-Same": "set" } } },
    {
      action: "agent.updated",
      before: { version: 1, instructions: "Old" },
      after: { version: 2, instructions: "New" },
    },
  ]);
  expect(JSON.stringify(entries)).not.toContain("hidden");
});

test("set-up, and each change to providers, connectors and agents in the browser, names its admin", async () => {
  const { service: running, stranger, admin } = await installed();
  const shop = await startMockConnector();
  onTestFinished(shop.close);
  const token = await service.setupToken(running);
  await service.createFirstAdmin.call(stranger, { token, email: admin.person.email, password: "hidden password" });
  await service.connectModel.call(admin, { apiKey: "hidden-key", model: "claude-sonnet-5-6" });
  await service.saveAgent.call(admin, { name: "a", model: "anthropic/claude-sonnet-5-6" });
  const tool = { name: "refund", method: "POST", path: "/refund" };
  const connector = { name: "shop", baseUrl: shop.url, headers: { "X-Key": "hidden-header" }, tools: [tool] };
  await service.saveConnector.call(admin, connector);
  for (const confirmed of [false, true])
    await service.tryConnectorTool.call(admin, { ...connector, tool, inputText: "{}", confirmed });
  await service.addConnectorToAgent.call(admin, { name: "shop", agent: "a" });
  await service.removeConnector.call(admin, { name: "shop" });
  await service.removeAgent.call(admin, { name: "a" });

  const entries = await entriesOf(admin, { actor: admin.person.email });
  expect(entries.map(({ action }) => action).filter((action) => !/^(person|user)\./.test(action))).toEqual([
    "setup.completed",
    "provider.created",
    "agent.created",
    "agent.created",
    "connector.created",
    "connector.tried",
    "agent.updated",
    "connector.removed",
    "agent.removed",
  ]);
  expect(JSON.stringify(entries)).not.toContain("hidden");
  expect(await service.listAuditActions.call(admin)).toEqual(
    expect.arrayContaining(entries.map(({ action }) => action)),
  );
});
