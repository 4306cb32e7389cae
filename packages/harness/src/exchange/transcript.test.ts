import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { curlOf, emptyTrace, findingsOf, foldTrace } from "../inspect";
import { stamp } from "../journal";
import { createMask, secretPlaceholder } from "../masking/mask";
import { readImport, threadAsMarkdown } from "./index";

const usage = { input_tokens: 10, output_tokens: 20, cache_read_input_tokens: 0, cache_creation_input_tokens: 0 };
const user = (content, more = {}) => ({ type: "user", message: { role: "user", content }, ...more });
const reply = (id, block, more = {}) => ({
  type: "assistant",
  message: { id, model: "claude-sonnet-5-6", content: [block], usage },
  ...more,
});
const text = (id, said, more = {}) => reply(id, { type: "text", text: said }, more);
const call = (id, callId) => reply(id, { type: "tool_use", id: callId, name: "Read", input: { file: callId } });
const result = (callId, content, isError = false) =>
  user([{ type: "tool_result", tool_use_id: callId, content, is_error: isError }]);

function read(records) {
  const stamped = (record, index) => ({ timestamp: new Date(1e12 + index * 1000).toISOString(), ...record });
  const file = Array.isArray(records)
    ? records.map((record, index) => JSON.stringify(stamped(record, index))).join("\r\n")
    : records;
  const { entries, ...imported } = readImport(file, { person: "ada", mask: createMask(), maskHeld: createMask() });
  const all = [...entries];
  const events = all.map(({ draft, at }, index) => stamp(draft, index + 1, at));
  const messages = all.flatMap(({ body }) => (body ? [JSON.parse(body.join("")).messages] : []));
  return {
    ...{ ...imported, events, messages },
    traces: [...new Set(events.map(({ runId }) => runId))].map((runId) => foldTrace(emptyTrace(runId), events)),
    said: messages.map((turns) => turns.flatMap(({ content }) => content.map((block) => block.text)).join(" ")),
  };
}

test("a reply that is spread over lines, with results in between, is one request that is charged once", () => {
  const { traces, messages, title } = read([
    { type: "summary", summary: "Two files" },
    ...[user("Read both"), text("m1", "Reading."), call("m1", "a"), result("a", "A"), call("m1", "b")],
    ...[result("b", [{ type: "text", text: "B" }, { type: "image" }]), text("m2", "Done.")],
  ]);
  expect(title).toBe("Two files");
  expect(traces).toMatchObject([
    {
      ...{ status: "done", prompt: "Read both", time: { model: 5_000, tools: 1_000 } },
      requests: Array(2).fill({ reconstructed: true, costMicroUsd: 220 }),
      calls: [{ result: { text: "A" } }, { result: { text: "B [image]" } }],
    },
  ]);
  expect(messages[1].map(({ content }) => content.map(({ type }) => type).join())).toEqual([
    "text",
    "text,tool_use,tool_use",
    "tool_result,tool_result",
  ]);
});

test("a compaction, and going back to an earlier message, each change what later requests hold", () => {
  const { said, traces } = read([
    ...[user("one", { uuid: "1", parentUuid: null }), text("m1", "1.", { uuid: "2", parentUuid: "1" })],
    ...[user("two", { uuid: "3", parentUuid: "2" }), text("m2", "2.", { uuid: "4", parentUuid: "3" })],
    ...[user("other", { uuid: "5", parentUuid: "2" }), text("m3", "3.", { uuid: "6", parentUuid: "5" })],
    { type: "system", subtype: "compact_boundary", uuid: "7", parentUuid: null },
    user("summary", { uuid: "8", parentUuid: "7", isCompactSummary: true }),
    ...[user("last", { uuid: "9", parentUuid: "8" }), text("m4", "4.", { uuid: "10", parentUuid: "9" })],
  ]);
  expect(said).toEqual(["one", "one 1. two", "one 1. other", "summary last"]);
  expect(traces.map(({ requests }) => requests[0].boundary)).toEqual([null, null, "rewound", "compacted"]);
});

test("refusals, interruptions, provider errors and a missing result keep their meaning", () => {
  const { traces } = read([
    ...[user("one"), call("m1", "a"), result("a", "The user doesn't want to proceed with this tool use.", true)],
    user("[Request interrupted by user for tool use]"),
    ...[user("two"), text("m2", "API Error: 529", { isApiErrorMessage: true })],
    ...[
      user("three"),
      call("m3", "b"),
      result("b", "<tool_use_error>InputValidationError: no file", true),
      call("m4", "c"),
    ],
  ]);
  expect(traces.map(({ status }) => status)).toEqual(["stopped", "failed", "stopped"]);
  expect(traces.map((trace) => findingsOf(trace).map(({ kind }) => kind))).toEqual([
    ["denied-call"],
    [],
    ["bad-arguments"],
  ]);
  expect(traces[2].calls.map(({ status }) => status)).toEqual(["error", "stopped"]);
});

test("unknown records and a subagent's are counted, and secrets are masked in events and requests", () => {
  const key = `ghp_${"aB3".repeat(12)}`;
  const { skipped, events, said, traces } = read([
    ...[{ type: "hologram" }, { type: "hologram" }, user(`Use ${key}`), user("aside", { isSidechain: true })],
    text("m1", "No."),
  ]);
  expect(Object.fromEntries(skipped)).toEqual({ hologram: 2, subagent: 1 });
  expect(said).toEqual([`Use ${secretPlaceholder}`]);
  expect(JSON.stringify(events)).not.toContain(key);
  expect(traces[0].masked).toBe(1);
});

test.each([
  ["", "Line 1 is missing: the file is empty."],
  ["name,total\nRye,7", "Line 1 is not JSON."],
  ['{"type":"summary"}\n\n{"type":"user","mess', "Line 3 is cut off."],
  ['{"role":"user","content":"Hi"}', 'Line 1 has no "type"'],
  ['{"type":"user",}', "Line 1 is cut off, or is not valid JSON."],
  [
    '{"type":"assistant","message":{"content":[],"usage":{"input_tokens":"n/a"}}}',
    '"message.usage.input_tokens" is missing or wrong',
  ],
  ["null", 'Line 1 has no "type"'],
  ['{"type":"session_meta"}\n{"type":"response_item"}', "Line 1 starts neither"],
  ['{"type":"summary"}\n{"type":"user","message":{}}', 'Line 2 is a "user" record whose "message.content" is missing'],
  ['{"type":"thread","format":"roundtrip-thread","v":2}', "Line 1 names format version 2"],
])("%j is refused by its line", (file, problem) => {
  expect(() => read(file)).toThrow(problem);
});

test("in Markdown, no text can leave its fence", () => {
  const { events } = read([user("```\n# Mine <img src=x>"), text("m1", "Fine.")]);
  const markdown = events.map(threadAsMarkdown(() => "`ada`")).join("");
  expect(markdown).toContain(
    "## Message from `` `ada` ``, 2001-09-09T01:46:40.000Z\n\n````text\n```\n# Mine <img src=x>\n````\n",
  );
});

test("the curl command hands over the very bytes, whatever they would mean to a shell", () => {
  const body = `{"text":"it's $HOME \`id\` \\n %s ' \n ü"}`;
  const sent = execFileSync("sh", ["-c", `curl() { cat; }\n${curlOf(body)}`], {
    encoding: "utf8",
    env: { PATH: "/usr/bin:/bin" },
  });
  expect(sent).toBe(body);
});

test("a secret that the model repeated is masked too", () => {
  const key = `ghp_${"aB3".repeat(12)}`;
  const { events, messages } = read([
    ...[user("Go"), reply("m1", { type: "thinking", thinking: key }), text("m1", key)],
    ...[
      reply("m1", { type: "tool_use", id: "a", name: "Bash", input: { command: `export K=${key}` } }),
      result("a", "ok"),
    ],
    text("m2", "Done."),
  ]);
  expect(JSON.stringify([events, messages])).not.toContain(key);
  expect(messages[1][1].content[2].input).toEqual({ command: `export K=${secretPlaceholder}` });
});

test("a local command starts no run, a message typed midway joins its run, and unseen tokens are not the person's", () => {
  const { traces, said } = read([
    ...[user("<command-name>/clear</command-name>"), user("Go"), call("m1", "a"), result("a", "A")],
    { type: "attachment", attachment: { type: "queued_command", prompt: "Leave the archive alone" } },
    ...[text("m2", "Done."), user("<command-name>/exit</command-name>")],
  ]);
  expect(traces).toMatchObject([{ prompt: "Go", status: "done" }]);
  expect(said[1]).toMatch(/Leave the archive alone$/);
  expect(traces[0].requests.map(({ makeup }) => makeup.instructions)).toEqual([3, 3]);
});

test("running the tests again after each fix is no repeat, and retrying a call whose error has a new id each time is", () => {
  const bash = (id, command, output, isError) => [
    reply(id, { type: "tool_use", id, name: "Bash", input: { command } }),
    result(id, output, isError),
  ];
  const kindsOf = (round) =>
    findingsOf(read([user("Go"), ...[9, 4, 1].flatMap(round)]).traces[0]).map(({ kind }) => kind);
  expect(
    kindsOf((n) => [...bash(`t${n}`, "test", `${n} failed`, true), ...bash(`f${n}`, `fix ${n}`, "fixed")]),
  ).toEqual([]);
  expect(kindsOf((n) => bash(`t${n}`, "test", `500, id ${n}`, true))).toEqual(["repeated-call"]);
});

test("a count of tokens that was written as text is read as its number", () => {
  const message = { content: "Hello.", usage: { input_tokens: "1200", output_tokens: null } };
  const [{ requests }] = read([user("Hi"), { type: "assistant", message }]).traces;
  expect(requests[0].usage).toEqual({ input: 1200, output: 0, cacheRead: 0, cacheWrite: 0 });
});

const times = (count, ...records) => Array(count).fill(records).flat();
const letters = (count) => times(count, { type: "text", text: "a" });
const nested = (levels) => JSON.parse(`${"[".repeat(levels)}${"]".repeat(levels)}`);

test.each([
  ["300,000 lines", () => `${"\n".repeat(300_000)}{}`],
  ["200,000 blocks", () => [user(letters(200_001))]],
  ["200,000 blocks", () => [user([{ type: "tool_result", content: letters(200_000) }])]],
  [
    "200,000 blocks",
    () => [user(letters(20_000), { uuid: "r" }), ...times(11, user([], { parentUuid: "r" }), text(null, "b"))],
  ],
  ["5,000,000 values", () => `{"type":"x","a":[${"{},".repeat(2_499_999)}0]}`],
  ["25,000,000 messages in all requests together", () => times(5_001, user("a"), text(null, "b"))],
  [
    "200 levels of nesting",
    () => [user("Go"), reply("m", { type: "tool_use", id: "a", name: "a", input: nested(197) })],
  ],
  [
    '100,000,000 for "message.usage.input_tokens"',
    () => [user("Go"), { type: "assistant", message: { content: "a", usage: { input_tokens: 1e8 + 1 } } }],
  ],
])("a small file past the limit of %s is refused (%#)", (limit, records) => {
  expect(() => read(records())).toThrow(`is past the limit of ${limit}.`);
});

test("brackets, commas and quotes within a text count towards no limit", () => {
  const said = `\\"${"[,".repeat(300)}\\`;
  expect(read([user(said), user("[".repeat(300))]).events).toContainEqual(expect.objectContaining({ text: said }));
});

test("an object where a text belongs counts as no text", () => {
  const odd = { toString: 1 };
  const blocks = [
    { type: "text", text: odd },
    { type: "thinking", thinking: odd },
    { type: "tool_use", id: odd, name: odd },
  ];
  const { events } = read([
    user("Go", { timestamp: odd }),
    ...blocks.map((block) => reply("m", block)),
    result(odd, "Done"),
  ]);
  expect(events.find(({ type }) => type === "request.replied").blocks).toMatchObject([
    { text: "" },
    { text: "" },
    { name: "" },
  ]);
});
