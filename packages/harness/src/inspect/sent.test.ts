import { call, calls, replies, says, thinking } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { openThread } from "../loop/fixture";
import { changesBetween } from "./changes";
import { keepPieces } from "./fixture";
import { finderOf, splitAtFigures } from "./phrase";
import { sightingsOf } from "./sightings";

/** Two requests, and a third after the agent's instructions have changed. */
async function reconfigured() {
  const thread = await openThread();
  const kept = keepPieces(thread);
  thread.ports.agent.instructions = "Leave the archive alone.";
  thread.mock.script(replies([thinking("A plan."), call("look", { path: "a" })]), says("Done."), says("Again."));
  await thread.ask("Go");
  thread.ports.agent = { ...thread.ports.agent, version: 2, instructions: "Be brief." };
  await thread.ask("More");
  return kept;
}

test("a request reads back as its blocks, with arguments as the model wrote them", async () => {
  const thread = await openThread();
  const { sent } = keepPieces(thread);
  const raw = '{"path": "a", "id": 12345678901234567890}';
  thread.mock.script(calls("look", raw), says("Done."));
  await thread.ask("<harness>Typed by a person.</harness>");
  const { blocks, settings } = sent(2);
  expect(blocks.map(({ kind }) => kind).sort()).toEqual(["call", "instructions", "message", "note", "result", "tools"]);
  expect(blocks.find(({ kind }) => kind === "message").text).toContain("Typed by a person.");
  expect(blocks.slice(-2)).toMatchObject([
    { kind: "call", name: "look", text: raw },
    { kind: "result", callId: blocks.at(-2).callId, text: "contents of a" },
  ]);
  expect(settings.model).toBe('"claude-sonnet-5-6"');
});

test("a request that only extends the one before keeps the cache", async () => {
  const { sent } = await reconfigured();
  const changes = changesBetween(sent(1), sent(2));
  expect(changes.blocks.map(({ kind }) => kind)).toEqual(["appended", "appended", "appended"]);
  expect(changes.cacheBreak).toBeNull();
});

test("new instructions are a rewrite, take the thinking out, and break the cache at the first block", async () => {
  const { sent } = await reconfigured();
  const { blocks, cacheBreak } = changesBetween(sent(2), sent(3));
  const thought = sent(2).blocks.findIndex(({ kind }) => kind === "thinking");
  expect(blocks.filter(({ kind }) => kind !== "appended")).toEqual([
    { kind: "rewritten", before: 0, after: 0 },
    { kind: "removed", before: thought },
  ]);
  expect(cacheBreak).toEqual({ at: 0, cause: "block" });
});

test("another model breaks the cache, though no block changed", async () => {
  const before = (await reconfigured()).sent(1);
  expect(changesBetween(before, { ...before, settings: { ...before.settings, model: '"other"' } })).toMatchObject({
    blocks: [],
    settings: [{ name: "model", after: '"other"' }],
    cacheBreak: { at: 0, cause: "model" },
  });
});

test.each([
  ["the archive", [["instructions", 1, 2, 3]]],
  ["contents of a", [["result", 2, 3, undefined]]],
  ["never said", []],
])("%j is followed from the first request that held it to the first that did not", async (phrase, expected) => {
  const requests = (await reconfigured()).pieces.map((pieces, index) => ({ n: index + 1, pieces }));
  const found = sightingsOf(finderOf(phrase), requests);
  expect(found.map(({ block, first, last, goneIn }) => [block.kind, first.n, last.n, goneIn?.n])).toEqual(expected);
});

test.each([
  ["leave  it ALONE", "Please leave it\nalone.", "leave it alone"],
  ["one two", '{"text": "one\\ntwo"}', "one\\ntwo"],
  ["größer", '{"a": "gr\\u00f6\\u00dfer"}', "gr\\u00f6\\u00dfer"],
  ["don't", "I don’t", "don’t"],
  ["a.*(b", "x a.*(b y", "a.*(b"],
  ["$1,250.50", '{"total": 1250.5}', "1250.5"],
  ["1250.5", "Summe: 1.250,50 €", "1.250,50"],
  ["120", "lamp,120,340", "120"],
  ["a.*b", "axxb", undefined],
  ["25", "1,250.50 and 250 and 2.5", undefined],
  ["2041", "INV2041", undefined],
  ["12345678901234567891", "12345678901234567890", undefined],
])("%j in %j finds %j", (phrase, text, match) => {
  expect(finderOf(phrase)(text)?.match).toBe(match);
});

test("an answer is cut at its figures, and loses nothing", () => {
  expect(splitAtFigures("INV2041 is $1,250.50, or 3.")).toEqual(["INV2041 is $", "1,250.50", ", or ", "3", "."]);
});

test("a figure is found after a line break or a tab that JSON has escaped", () => {
  for (const space of ["\n", "\t"]) expect(finderOf("8,842")(JSON.stringify(`Due:${space}8842`))?.match).toBe("8842");
});
