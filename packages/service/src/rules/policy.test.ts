import { call, calls, replies, says, startMockConnector } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { decideApproval, listApprovals } from "../approvals/operations";
import { configure } from "../config/transaction";
import { openWorld } from "../runs/fixture";
import { installed } from "../setup/fixture";
import { deleteFile, getFile, listFiles } from "../workspace/operations";
import { previewFile } from "../workspace/preview";
import { allRules, rulesFor } from "./lookup";
import { RuleEntry } from "./schema";
import { deleteRule, storeRule } from "./store";

const payroll = { "hr/payroll/march.csv": "salary,9000", "hr/policy.md": "No salary talk.", "notes.md": "Hello" };
const onPayroll = (tool, effect) =>
  `{ name: payroll, tool: "${tool}", effect: ${effect}, when: { path: { under: hr/payroll } } }`;

async function worldWith(rules, files = payroll) {
  const world = await openWorld();
  await world.apply(`rules: [${rules}]`);
  for (const [path, text] of Object.entries(files)) await world.upload(path, text);
  await world.startWorker();
  return {
    ...world,
    /** Runs one reply with these calls. */
    async attempt(...blocks) {
      world.mock.script(replies(blocks), says("Done."));
      const run = await world.settled(await world.send("Go"));
      return { ...run, statuses: run.calls.map(({ status }) => status) };
    },
    results: async () => (await world.events()).filter(({ type }) => type === "call.ended").map(({ text }) => text),
    paths: async () => (await world.service.db.file.findMany({ orderBy: { path: "asc" } })).map(({ path }) => path),
  };
}

test("a rule on a folder is judged by segments, after normalising, also when it names the tool", async () => {
  for (const tool of ["files:write", "write_file"]) {
    const world = await worldWith(`{ name: r, tool: "${tool}", effect: deny, when: { path: { under: reports } } }`, {});
    const paths = ["reports-old/x", "reports/../x", "./reports//x/", "y/../reports\\z"];
    const run = await world.attempt(...paths.map((path) => call("write_file", { path, content: "" })));
    expect(run.statuses).toEqual(["ok", "ok", "denied", "denied"]);
    expect(await world.paths()).toEqual(["reports-old/x", "x"]);
  }
});

test("a file that may not be read reaches the model by no tool, and is not named to it", async () => {
  const world = await worldWith(onPayroll("files:read", "deny"));
  const run = await world.attempt(
    call("list_dir"),
    call("search_files", { query: "salary" }),
    call("read_file", { path: "hr/marc.csv" }),
    call("move_file", { from: "hr", to: "open" }),
    call("delete_file", { path: "hr" }),
  );
  expect(run.statuses).toEqual(["ok", "ok", "error", "denied", "denied"]);
  const sent = world.mock.requests.at(-1).bytes.toString();
  expect(sent).toContain("No salary talk.");
  expect(sent).not.toMatch(/march|9000/);

  const path = "hr/payroll/march.csv";
  const direct = await world.attempt(
    call("read_file", { path }),
    call("edit_file", { path, old_text: "9", new_text: "1" }),
    call("move_file", { from: path, to: "x.csv" }),
    call("read_file", { path: "hr/payroll/absent.csv" }),
  );
  expect(direct.statuses).toEqual(["denied", "denied", "denied", "denied"]);
  expect(await world.paths()).toEqual(Object.keys(payroll));
});

test("nor can its person list, preview, download or delete it, while someone outside the rule can", async () => {
  const world = await worldWith(
    onPayroll("files:read", "deny").replace("{", "{ except: { users: [other@example.com] },"),
  );
  const { threadId, owner, other } = world;
  const first = await listFiles.call(owner, { threadId, limit: 1 });
  expect(first).toMatchObject({ items: [{ path: "hr/policy.md" }], hidden: 1 });
  expect(await listFiles.call(owner, { threadId, cursor: first.nextCursor })).toMatchObject({
    items: [{ path: "notes.md" }],
  });
  const ref = { threadId, path: "hr/./payroll/march.csv" };
  for (const operation of [getFile, previewFile, deleteFile]) {
    await expect(operation.call(owner, ref)).rejects.toMatchObject({ code: "not_found" });
  }
  expect(await previewFile.call(other, ref)).toMatchObject({ text: "salary,9000" });
});

test("a move is judged by where each file really lands, after what the calls before it did", async () => {
  const world = await worldWith(
    `{ name: r, tool: "files:write", effect: deny, when: { path: { glob: "out/*.csv" } } }`,
    {
      "out/a.md": "",
      "b.csv": "",
    },
  );
  const run = await world.attempt(
    call("move_file", { from: "b.csv", to: "out" }),
    call("write_file", { path: "new/c.csv", content: "" }),
    call("move_file", { from: "new", to: "out/new" }),
  );
  expect(run.statuses).toEqual(["denied", "ok", "denied"]);
  expect(await world.paths()).toEqual(["b.csv", "new/c.csv", "out/a.md"]);
});

test("naming a folder does not get round a rule on a tool", async () => {
  const world = await worldWith(`
    { name: a, tool: delete_file, effect: deny, when: { path: { under: hr/payroll } } },
    { name: b, tool: search_files, effect: deny, when: { path: { under: hr/payroll } } },
    { name: c, tool: move_file, effect: deny, when: { to: { under: payroll } } }`);
  const run = await world.attempt(
    call("search_files", { query: "salary" }),
    call("delete_file", { path: "hr" }),
    call("move_file", { from: "hr", to: "." }),
  );
  expect(run.statuses).toEqual(["ok", "denied", "denied"]);
  expect((await world.results()).join()).toContain("No salary talk.");
  expect((await world.results()).join()).not.toContain("9000");
});

test("a file that may not be read cannot be replaced, though others can be put beside it", async () => {
  const world = await worldWith(onPayroll("files:read", "deny"));
  const run = await world.attempt(
    call("write_file", { path: "hr/payroll/march.csv", content: "" }),
    call("move_file", { from: "notes.md", to: "hr/payroll/march.csv", overwrite: true }),
    call("write_file", { path: "hr/payroll/april.csv", content: "" }),
  );
  expect(run.statuses).toEqual(["error", "error", "ok"]);
});

test("an approval does not cover files that arrive in its folder afterwards", async () => {
  const world = await worldWith("{ name: r, tool: delete_file, effect: ask }");
  const run = await world.attempt(call("delete_file", { path: "hr" }));
  await world.upload("hr/new.md", "");
  const { items } = await listApprovals.call(world.owner, {});
  await decideApproval.call(world.owner, { approvalId: items[0].id, decision: "approve" });
  expect(await world.settled(run.id)).toMatchObject({ status: "waiting", calls: [{ status: "asking" }] });
  expect(await world.paths()).toContain("hr/new.md");
});

test("a search passes over files that need an approval, unless it was approved for their folder", async () => {
  const world = await worldWith(onPayroll("files:read", "ask"));
  const search = (path) => call("search_files", { query: "salary", path });
  const run = await world.attempt(search("."), search("hr/payroll"));
  expect(run.statuses).toEqual(["ok", "asking"]);
  const { items } = await listApprovals.call(world.owner, {});
  await decideApproval.call(world.owner, { approvalId: items[0].id, decision: "approve" });
  await world.settled(run.id);
  const [all, approved] = await world.results();
  expect(all).toMatch(/need an approval to be read: hr\/payroll\/march.csv/);
  expect(all).not.toContain("9000");
  expect(approved).toContain("salary,9000");
});

test("tools that can never be used are left out of the request, and denied if they are called", async () => {
  const world = await worldWith(`{ name: frozen, tool: "files:write", effect: deny }`);
  const run = await world.attempt(call("delete_file", { path: "notes.md" }));
  expect(run.statuses).toEqual(["denied"]);
  const { tools } = JSON.parse(world.mock.requests[0].bytes.toString());
  expect(tools.map(({ name }) => name)).toEqual(["list_dir", "read_file", "search_files"]);
});

test("a change holds for the next call of a running run, and each call's row cites its rule's version", async () => {
  const world = await worldWith("{ name: a-reads, tool: read_file, effect: allow }");
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const read = { path: "./notes.md" };
  world.mock.script(
    calls("read_file", read),
    calls("read_file", read, { fault: { after: 0, next: held } }),
    says("Done."),
  );
  const runId = await world.send("Go");
  await expect.poll(() => world.mock.requests.length).toBe(2);
  await world.apply("rules: [{ name: a-reads, tool: read_file, effect: deny }]");
  release();
  await world.settled(runId);
  const rows = await world.service.db.call.findMany({ orderBy: { replySeq: "asc" } });
  expect(rows).toMatchObject([
    { status: "ok", effect: "allow", rule: "a-reads", ruleVersion: 1 },
    { status: "denied", effect: "deny", rule: "a-reads", ruleVersion: 2 },
  ]);
  expect(JSON.parse(rows[0].facts)).toEqual({
    tool: "read_file",
    input: { path: "notes.md" },
    files: [{ kind: "read", path: "notes.md" }],
  });
});

test.each([
  ["its agent is closed to its person", `UPDATE agents SET groups = '{others}'`],
  ["its agent is removed", "UPDATE agents SET removed_at = now()"],
])("a running run's next call is denied once %s", async (_, change) => {
  const world = await worldWith("");
  const held = expect
    .poll(() => world.mock.requests.length)
    .toBe(1)
    .then(() => world.service.pool.query(change));
  world.mock.script(calls("list_dir", {}, { fault: { after: 0, next: held } }), says("Done."));
  expect(await world.settled(await world.send("Go"))).toMatchObject({ calls: [{ status: "denied" }] });
});

test("an answer from an untrusted connector holds back the calls after it", async () => {
  const world = await worldWith(`{ name: steered, tool: "files:write", effect: deny, afterUntrusted: true }`, {});
  const desk = await startMockConnector();
  onTestFinished(desk.close);
  await world.apply(`
    connectors: [{ name: desk, kind: http, baseUrl: "${desk.url}", untrusted: true, tools: [{ name: ticket, method: GET, path: /t }] }]
    agents: [{ name: helper, model: mock/claude-sonnet-5-6, tools: [files, desk.*] }]
    rules: [{ name: desk, tool: desk.*, effect: allow }]`);
  const write = (path) => call("write_file", { path, content: "" });
  expect((await world.attempt(write("a"), call("desk__ticket"), write("b"))).statuses).toEqual(["ok", "ok", "denied"]);
});

test("a rule applies to its people, less its exceptions, with its agents, in any letter case", async () => {
  const { service, apply } = await installed();
  await apply(`rules:
    - { name: staff, tool: t, effect: allow, except: { groups: [Contractors], users: [B@example.com] } }
    - { name: one-agent, tool: t, effect: ask, groups: [Support], agents: [Helper] }`);
  const names = async (email, groups, agent) =>
    (await rulesFor(service.db, { email, groups }, agent)).filter(({ tool }) => tool === "t").map(({ name }) => name);
  expect(await names("a@example.com", ["support"], "helper")).toEqual(["one-agent", "staff"]);
  expect(await names("a@example.com", ["support"], "other")).toEqual(["staff"]);
  expect(await names("a@example.com", ["support", "contractors"], "helper")).toEqual(["one-agent"]);
  expect(await names("b@example.com", [], "helper")).toEqual([]);
});

test("a file's values keep their types and get one spelling, and applying it again changes nothing", async () => {
  const { service, apply } = await installed();
  const file = `rules:
    - name: r
      tool: t
      effect: Deny
      when:
        a: { oneOf: [5, "5", 007, true, no, "\${ID}"], above: 1.5 }
        b.c: { under: ./x//y/, notHost: ["*.Bücher.example", EXAMPLE.com.] }`;
  await apply(file, { env: { ID: "9" } });
  expect((await allRules(service.db)).find(({ name, effect }) => name === "r" && effect === "deny").when).toEqual({
    a: { oneOf: [5, "5", "007", true, "no", "9"], above: 1.5 },
    "b.c": { under: ["x/y"], notHost: ["*.xn--bcher-kva.example", "example.com"] },
  });
  expect((await apply(file, { env: { ID: "9" } })).changes).toEqual([]);
});

test("a rule that is removed and made again never reuses a version", async () => {
  const { service } = await installed();
  const store = (effect) =>
    configure(service, (tx) => storeRule(tx, "system", RuleEntry.parse({ name: "r", tool: "t", effect })));
  await store("allow");
  expect(await configure(service, (tx) => deleteRule(tx, "system", "r"))).toBe(true);
  await store("deny");
  expect(await service.db.ruleVersion.findMany({ where: { name: "r" }, orderBy: { id: "asc" } })).toMatchObject([
    { version: 1, definition: { effect: "allow" } },
    { version: 2, definition: null },
    { version: 3, definition: { effect: "deny" } },
  ]);
});

test("a stored rule that cannot be read denies everything, instead of being passed over", async () => {
  const world = await worldWith(onPayroll("files:read", "deny"));
  await world.service.pool.query(`UPDATE rules SET definition = definition || '{"when": 5}' WHERE name = 'payroll'`);
  const run = await world.attempt(call("read_file", { path: "hr/payroll/march.csv" }));
  expect(run).toMatchObject({ statuses: ["denied"] });
  expect(await world.results()).toEqual([expect.stringContaining("cannot be read")]);
  // The change above made no new revision, so only a process that has not read the rules yet can meet it.
  const restarted = { ...world.owner, service: { ...world.service } };
  expect((await listFiles.call(restarted, { threadId: world.threadId })).items).toEqual([]);
});
