import { mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { call, calls, fails, replies, says, startMockConnector, text } from "@roundtrip/testkit";
import { freePort, launch } from "@roundtrip/testkit/product";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { useWorld } from "./api-fixtures";

const world = useWorld();

beforeAll(() =>
  world.product.apply(`
agents:
  - { name: boss, model: mock/claude-sonnet-5-6, tools: [files, delegate] }
  - { name: clerk, model: mock/claude-sonnet-5-6, tools: [desk.*] }
rules:
  - { name: deleting, tool: delete_file, effect: ask, reason: Deleting is for good. }
  - { name: delegating, tool: delegate, effect: allow }`),
);

function cli(args, input = "", env = {}) {
  const ROUNDTRIP_TOKEN = `${world.member.headers.authorization.slice("Bearer ".length)}\n`;
  return launch(args, { ROUNDTRIP_URL: world.product.url, ROUNDTRIP_TOKEN, ...env }, undefined, input);
}
const run = (args, input) => cli(["run", "-a", "helper", ...args], input);
const lastTold = () => JSON.stringify(world.mock.requests.at(-1).body.messages.at(-1));

function gate() {
  const gate = {};
  gate.opened = new Promise((resolve) => {
    gate.open = resolve;
  });
  return gate;
}

async function folderWith(files) {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip-client-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    await mkdir(path.dirname(path.join(folder, name)), { recursive: true });
    await writeFile(path.join(folder, name), content);
  }
  return folder;
}

test("files go in, the answer streams out, files come back, and the exact request can be printed", async () => {
  const folder = await folderWith({ "in/Q1 #2 100%.txt": "Forty", "in/.env": "hidden", "note.md": "Two" });
  const held = gate();
  world.mock.script(
    replies([
      call("read_file", { path: "in/Q1 #2 100%.txt" }),
      call("write_file", { path: "out/sum.txt", content: "42" }),
    ]),
    says("It is 42.", { chunkChars: 6, fault: { after: 1, next: held.opened } }),
  );
  const command = run([
    "-f",
    path.join(folder, "in"),
    "-f",
    path.join(folder, "note.md"),
    "-o",
    folder,
    "-e",
    "low",
    "Add",
    "them",
  ]);
  await command.printed(/It is /);
  held.open();
  const { code, stdout, stderr } = await command.ended;
  expect([code, stdout]).toEqual([0, "It is 42.\n"]);
  expect(stderr).toMatch(/read_file: ok.*Done \(2 requests, \$/s);
  expect(await readFile(path.join(folder, "out/sum.txt"), "utf8")).toBe("42");
  const sent = world.mock.requests.at(-1);
  expect(sent.bytes.toString()).toMatch(/"effort":"low".*note\.md.*Add them.*Forty/s);
  expect(sent.bytes.toString()).not.toContain(".env");

  const [listed] = JSON.parse((await cli(["runs", "--json", "--limit", "1", "--status", "done"]).ended).stdout);
  expect((await cli(["runs"]).ended).stdout).toMatch(
    new RegExp(`^RUN .*\\n${listed.id} .* done +helper .*Add them\\n`),
  );
  expect((await cli(["request", listed.id, "2"]).ended).stdout).toBe(sent.bytes.toString());
});

test("a piped prompt in UTF-16 is read, --json prints one object, and --thread goes on", async () => {
  world.mock.script(fails(500), says("Grüße."), says("More."));
  const first = await run(["--json"], Buffer.from("\ufeffGrüße?", "utf16le")).ended;
  const report = JSON.parse(first.stdout);
  expect([first.stderr, report]).toMatchObject(["", { status: "done", answer: "Grüße.", requestCount: 2, files: [] }]);
  expect(lastTold()).toContain("Grüße?");
  expect(await cli(["run", "-t", report.threadId, "And?"]).ended).toMatchObject({ code: 0, stdout: "More.\n" });
});

test("approvals are asked at the prompt, and no provider's text can steer the terminal", async () => {
  const folder = await folderWith({ a: "", b: "" });
  world.mock.script(
    replies([text("Tidying."), call("delete_file", { path: "a" }), call("delete_file", '{"path":"b"}')]),
    says("Done."),
  );
  const command = run(
    ["-f", path.join(folder, "a"), "-f", path.join(folder, "b"), "--ask", "Tidy"],
    "maybe\ny\nno, keep b\n",
  );
  const { code, stdout, stderr } = await command.ended;
  expect([code, stdout]).toEqual([0, "Tidying.\nDone.\n"]);
  expect(stderr).toMatch(/asks to call delete_file\. Deleting is for good\.\n\{\n +"path": "a"/);
  expect(stderr).toMatch(/delete_file: denied.*delete_file: ok/s);
  expect(lastTold()).toContain("keep b");

  world.mock.script(fails(400, { message: "\u001b[2J\u202eevil" }));
  const failed = await run(["Go"]).ended;
  expect([failed.code, failed.stderr]).toEqual([2, expect.stringContaining("\\u001b[2J\\u202eevil")]);
});

test("the prompt names where untrusted content came from", async () => {
  const desk = await startMockConnector();
  onTestFinished(desk.close);
  const tool = (name, method) => ({ name, method, description: name, path: `/${name}` });
  const tools = [tool("ticket", "GET"), tool("close", "POST")];
  const config = {
    connectors: [{ name: "desk", kind: "http", baseUrl: desk.url, untrusted: true, tools }],
    rules: [{ name: "desk", tool: "desk.*", effect: "allow" }],
  };
  await world.product.apply(JSON.stringify(config));
  world.mock.script(calls("desk__ticket"), calls("desk__close"), says("Left open."));
  const { stderr } = await cli(["run", "-a", "clerk", "--ask", "Go"], "n\n").ended;
  expect(stderr).toMatch(/asks to call desk\.close.*The thread holds untrusted content from desk\.ticket\./s);
  expect(desk.requests.map(({ url }) => url)).toEqual(["/ticket"]);
});

test("a subagent's approval is asked too", async () => {
  const folder = await folderWith({ a: "" });
  world.mock.script(
    calls("delegate", { tasks: [{ title: "Tidy", prompt: "Delete a" }] }),
    ...[calls("delete_file", { path: "a" }), says("Deleted."), says("All tidy.")],
  );
  const { code, stdout } = await cli(["run", "-a", "boss", "-f", path.join(folder, "a"), "--ask", "Tidy"], "y\n").ended;
  expect([code, stdout]).toEqual([0, "All tidy.\n"]);
});

test("piped text joins the prompt and approves nothing: it exits with 4, or with --wait sees the run through", async () => {
  const file = path.join(await folderWith({ a: "" }), "a");
  const pending = async () => (await world.member.json("GET", "/approvals")).items;
  world.mock.script(calls("delete_file", { path: "a" }));
  const left = await run(["--json", "-f", file, "Tidy"], "Hi,\nYes, Tuesday works.\n").ended;
  expect(lastTold()).toContain("Tidy\\n\\nHi,\\nYes, Tuesday");
  expect([left.code, await pending()]).toMatchObject([4, [{ runId: JSON.parse(left.stdout).id }]]);

  world.mock.script(calls("delete_file", { path: "a" }), says("Gone."));
  const patient = run(["--wait", "-f", file, "Tidy"]);
  await expect.poll(pending).toHaveLength(2);
  await world.member.json("POST", `/approvals/${(await pending())[1].id}`, { decision: "approve" });
  expect(await patient.ended).toMatchObject({ code: 0, stdout: "Gone.\n" });
});

test("a question that is decided in the browser makes way for the next", async () => {
  const folder = await folderWith({ a: "", b: "" });
  world.mock.script(calls("delete_file", { path: "a" }), calls("delete_file", { path: "b" }), says("Gone."));
  const command = run(["-f", path.join(folder, "a"), "-f", path.join(folder, "b"), "--ask", "Tidy"], null);
  await command.printed(/Approve\?/);
  const { id } = (await world.member.json("GET", "/approvals")).items.at(-1);
  await world.member.json("POST", `/approvals/${id}`, { decision: "approve" });
  await command.printed(/approved meanwhile.*"path": "b".*Approve\?/s);
  command.child.stdin.write("y\n");
  expect(await command.ended).toMatchObject({ code: 0, stdout: "Gone.\n" });
});

test("a connection that is lost in the middle of an answer is taken up again, and nothing is printed twice", async () => {
  const sockets = [];
  const port = await freePort();
  const relay = createServer((near) => {
    const far = connect(Number(new URL(world.product.url).port), "127.0.0.1");
    for (const socket of [near, far]) sockets.push(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
  }).listen(port, "127.0.0.1");
  onTestFinished(() => void relay.close());
  const held = gate();
  world.mock.script(says("One, two, three.", { chunkChars: 5, fault: { after: 1, next: held.opened } }));

  const command = cli(["run", "-a", "helper", "Count"], "", { ROUNDTRIP_URL: `http://127.0.0.1:${port}` });
  await command.printed(/One, /);
  for (const socket of sockets.splice(0)) socket.destroy();
  await expect.poll(() => sockets.length).toBeGreaterThan(0);
  held.open();
  expect(await command.ended).toMatchObject({ code: 0, stdout: "One, two, three.\n" });
});

test("a pause exits with 3, someone's stop with 5, and Ctrl-C stops the run and exits with 130", async () => {
  world.mock.script(calls("list_dir", { path: "." }));
  expect(await cli(["run", "-a", "brief", "Go"]).ended).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("limit of 1 request"),
  });

  const latest = async () => (await world.member.json("GET", "/runs?limit=1")).items[0];
  const stops = [
    [5, async () => world.admin.json("POST", `/runs/${(await latest()).id}/stop`)],
    [130, (child) => child.kill("SIGINT")],
  ];
  for (const [code, stop] of stops) {
    world.mock.script(says("Half of it", { chunkChars: 4, fault: { after: 1, next: "hang" } }));
    const command = run(["Go"], null);
    await command.printed(/Half/);
    await stop(command.child);
    expect(await command.ended).toMatchObject({ code, stdout: "Half\n" });
    await world.mock.requests.at(-1).closed;
    expect((await latest()).status).toBe("stopped");
  }
});

test("what is wrong is said in a sentence, with exit code 1, before anything is started", async () => {
  const before = await world.member.json("GET", "/threads");
  const cases = [
    [["run", "Hi"], { ROUNDTRIP_TOKEN: "" }, "Set ROUNDTRIP_TOKEN"],
    [["runs"], { ROUNDTRIP_TOKEN: "rt_wrong" }, "wrong, expired or revoked"],
    [["runs"], { ROUNDTRIP_URL: `http://127.0.0.1:${await freePort()}` }, "Nothing answers at"],
    [["run", "Hi"], {}, "Choose an agent with --agent: boss, brief, clerk, demo, helper."],
    [["run", "-a", "helper", "-f", "absent.csv", "Hi"], {}, "There is no file absent.csv."],
    [["run", "-a", "helper", "-m", "mock/other", "Hi"], {}, "You can pick mock/claude-sonnet-5-6."],
    [["run", "-a", "helper"], {}, "The prompt is empty."],
    [["run", "-a", "helper", "-o", path.join(await folderWith({ a: "" }), "a/b"), "Hi"], {}, "Cannot write"],
    [["request", "no-such-run", "1"], {}, "There is no such run"],
  ];
  for (const [args, env, message] of cases) {
    const { code, stdout, stderr } = await cli(args, "", env).ended;
    expect([code, stdout, stderr.trim().split("\n")]).toEqual([1, "", [expect.stringContaining(message)]]);
  }
  expect(await world.member.json("GET", "/threads")).toEqual(before);
});
