import { call, calls, fails, replies, says } from "@roundtrip/testkit";
import { describe, expect, test } from "vitest";
import { limits } from "../../limits";
import { openThread, tool } from "../../loop/fixture";
import { traceOf } from "../fixture";
import { findingsOf } from "./findings";

const echo = async ({ path }) => ({ text: `contents of ${path}` });
const giving =
  (text, more = {}) =>
  async () => ({ text, ...more });
const look = (path) => calls("look", { path });

/** The findings of one run, in which `look` does as `run` says and the model follows `steps`. */
async function findings(steps, { run = echo, effect = "read", ...ports } = {}) {
  const thread = await openThread(ports);
  thread.ports.tools = [tool("look", (input) => run(input, thread), { effect })];
  thread.mock.script(...steps);
  await thread.ask("Go");
  expect(thread.mock.requests).toHaveLength(steps.length);
  return findingsOf(traceOf(thread));
}

test("a clean run has no findings", async () => {
  const both = replies([call("look", { path: "a" }), call("look", { path: "b" })]);
  expect(await findings([both, look("c"), says("Done.")])).toEqual([]);
});

describe("empty-result", () => {
  test.each(["", "[]", "null", '{"rows": [], "total": 0}'])("is raised by %j", async (text) => {
    expect(await findings([look("a"), says("None.")], { run: giving(text) })).toMatchObject([
      { kind: "empty-result", blame: "environment", request: 1, evidence: expect.stringContaining('path: "a"') },
    ]);
  });

  test("is raised when a tool says in words that it found nothing", async () => {
    const run = giving("No file matches.", { isEmpty: true });
    expect(await findings([look("a"), says("None.")], { run })).toMatchObject([{ kind: "empty-result" }]);
  });

  test.each(["0", "false", "[0]", '{"count": 0}', '{"rows": [], "hint": "Try a code"}'])(
    "is not raised by %j, which is an answer",
    async (text) => expect(await findings([look("a"), says("None.")], { run: giving(text) })).toEqual([]),
  );

  test("is not raised by an action that has nothing to say", async () => {
    expect(await findings([look("a"), says("Sent.")], { run: giving(""), effect: "outside" })).toEqual([]);
  });
});

describe("truncated-result", () => {
  const kinds = async (chars) =>
    (await findings([look("a"), says("Read.")], { run: giving("x".repeat(chars)) })).map(({ kind }) => kind);

  test("is raised by a result over the limit", async () => {
    expect(await kinds(limits.resultCharsMax + 1)).toContain("truncated-result");
  });

  test("is not raised by one just at it", async () => {
    expect(await kinds(limits.resultCharsMax)).not.toContain("truncated-result");
  });
});

describe("oversized-result", () => {
  const chars = limits.oversizedResultTokens * limits.charsPerTokenTypical;

  test("is raised by a very large result, and priced by the requests that carried it", async () => {
    const run = async ({ path }) => ({ text: path === "big" ? "x".repeat(chars) : path });
    const [once] = await findings([look("big"), says("Read.")], { run });
    const [twice] = await findings([look("big"), look("small"), says("Read.")], { run });
    expect(once).toMatchObject({ kind: "oversized-result", evidence: expect.stringContaining("8,000 tokens") });
    expect(once.costMicroUsd).toBeGreaterThan(0);
    expect(twice.costMicroUsd).toBeGreaterThan(once.costMicroUsd);
  });

  test("is not raised by one just under it", async () => {
    expect(await findings([look("a"), says("Read.")], { run: giving("x".repeat(chars - 1)) })).toEqual([]);
  });
});

describe("ignored-error", () => {
  const run = async ({ path }) => ({ text: path === "bad" ? "The disk is full." : path, isError: path === "bad" });

  test("is raised when the answer passes over a failure", async () => {
    expect(await findings([look("bad"), says("The total is 12.")], { run })).toMatchObject([
      { kind: "ignored-error", blame: "model", evidence: expect.stringContaining("The disk is full.") },
    ]);
  });

  test.each([
    ["says so", [look("bad"), says("I could not read it.")]],
    ["says so in German", [look("bad"), says("Das ging leider schief.")]],
    ["gets the tool to work", [look("bad"), look("other"), says("The total is 12.")]],
  ])("is not raised when the model %s", async (_how, steps) => {
    expect(await findings(steps, { run })).toEqual([]);
  });
});

describe("repeated-call", () => {
  const repeats = async (paths, run = giving("same")) =>
    (await findings([...paths.map(look), says("Done.")], { run })).filter(({ kind }) => kind === "repeated-call");

  test("is raised by the same call twice in a row", async () => {
    expect(await repeats(["a", "a"])).toMatchObject([{ blame: "model", requests: [2] }]);
  });

  test("is raised by other spellings, and costs what the repeats cost", async () => {
    const thread = await openThread({ tools: [tool("look", giving("[]"))] });
    thread.mock.script(...["North Depot", "north_depot", "Depot North", "N. Depot"].map(look), says("None."));
    await thread.ask("Go");
    const spent = thread.events("request.replied").map(({ costMicroUsd }) => costMicroUsd);
    expect(findingsOf(traceOf(thread)).find(({ kind }) => kind === "repeated-call")).toMatchObject({
      message: "A call to look was repeated 3 times",
      evidence: expect.stringContaining("Only the spelling of path changed"),
      requests: [2, 3, 4],
      costMicroUsd: spent[1] + spent[2] + spent[3],
    });
  });

  test.each([
    ["other numbers", ["invoice 1", "invoice 2", "invoice 3"]],
    ["other words", ["north", "south", "east"]],
    ["one more spelling", ["North Depot", "north depot"]],
  ])("is not raised by %s", async (_what, paths) => {
    expect(await repeats(paths)).toEqual([]);
  });

  test("is not raised by polling whose answer changes", async () => {
    let polls = 0;
    expect(await repeats(["job", "job", "job"], async () => ({ text: `${++polls} of 3` }))).toEqual([]);
  });
});

describe("bad-arguments", () => {
  test.each([{ path: 7 }, '{"path": "a"'])("is raised by %j", async (input) => {
    expect(await findings([calls("look", input), says("Done.")])).toMatchObject([
      { kind: "bad-arguments", blame: "model" },
    ]);
  });

  test("is not raised when the tool itself refuses", async () => {
    const run = giving("Bad arguments: there is no such file.", { isError: true });
    expect(await findings([look("a"), says("It is missing.")], { run })).toEqual([]);
  });
});

describe("unknown-tool", () => {
  test("is raised by a tool that the agent does not have", async () => {
    expect(await findings([calls("peek"), says("Done.")])).toMatchObject([
      { kind: "unknown-tool", blame: "model", message: expect.stringContaining("peek") },
    ]);
  });

  test("is not raised by a result that only speaks of one", async () => {
    const run = giving('There is no tool named "peek".');
    expect(await findings([look("a"), says("Done.")], { run })).toEqual([]);
  });
});

describe("denied-call", () => {
  const rules = async () => [
    { name: "all", version: 1, tool: "*", effect: "allow" },
    { name: "no", version: 1, tool: "look", effect: "deny", when: { path: { equals: "pay" } }, reason: "Private." },
  ];

  test("is raised by a rule's refusal", async () => {
    expect(await findings([look("pay"), says("Done.")], { rules })).toMatchObject([
      { kind: "denied-call", blame: "harness", evidence: expect.stringContaining("Private.") },
    ]);
  });

  test("is not raised by a call that the rule leaves alone", async () => {
    expect(await findings([look("menu"), says("Done.")], { rules })).toEqual([]);
  });
});

describe("cache-miss", () => {
  const usage = (read, write) => ({
    usage: { input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: write },
  });
  const first = calls("look", { path: "a" }, usage(0, 10_000));

  test("is raised when a cached prompt is paid for again", async () => {
    const [found] = await findings([first, says("Done.", usage(0, 10_100))]);
    expect(found).toMatchObject({ kind: "cache-miss", blame: "environment", requests: [2] });
    const { cacheRead, cacheWrite } = (await openThread()).ports.model.price;
    expect(found.costMicroUsd).toBe(Math.round(10_000 * (cacheWrite - cacheRead)));
  });

  test("names the wait that let the cache expire", async () => {
    async function run(input, { waits }) {
      waits.push(limits.promptCacheMs + 1);
      return echo(input);
    }
    expect(await findings([first, says("Done.", usage(0, 10_100))], { run })).toContainEqual(
      expect.objectContaining({ kind: "cache-miss", evidence: expect.stringContaining("Over five minutes") }),
    );
  });

  test("is not raised by a hit, or where nothing had been cached", async () => {
    expect(await findings([first, says("Done.", usage(9_000, 1_100))])).toEqual([]);
    expect(await findings([look("a"), says("Done.", usage(0, 10_100))])).toEqual([]);
  });
});

describe("slow-call", () => {
  const taking =
    (ms) =>
    async (input, { waits }) => {
      waits.push(ms);
      return echo(input);
    };

  test("is raised by a call that takes long", async () => {
    const [found] = await findings([look("a"), says("Done.")], { run: taking(limits.slowCallMs) });
    expect(found).toMatchObject({ kind: "slow-call", blame: "environment" });
    expect(found.costMs).toBeGreaterThanOrEqual(limits.slowCallMs);
  });

  test("is not raised by a shorter one", async () => {
    expect(await findings([look("a"), says("Done.")], { run: taking(limits.slowCallMs / 2) })).toEqual([]);
  });
});

describe("provider-retry", () => {
  test("is raised once for all the tries", async () => {
    expect(await findings([fails(529), fails(500), says("Done.")])).toMatchObject([
      { kind: "provider-retry", blame: "environment", requests: [1, 2] },
    ]);
  });

  test("is not raised by a failure that is not tried again", async () => {
    expect(await findings([fails(400)])).toEqual([]);
  });
});

describe("reply-cut-off", () => {
  test("is raised by a reply that ran out of tokens, and its call is not blamed on the model", async () => {
    const cut = calls("look", '{"path": "a', { stopReason: "max_tokens" });
    expect(await findings([cut, look("a"), says("Done.")])).toMatchObject([
      { kind: "reply-cut-off", blame: "harness", requests: [1] },
    ]);
  });

  test("is not raised by a turn that the provider paused", async () => {
    expect(await findings([says("Half", { stopReason: "pause_turn" }), says("way.")])).toEqual([]);
  });
});

describe("unknown-outcome", () => {
  const acting = (delivery) => ({ effect: "outside", run: giving("No answer.", { isError: true, delivery }) });

  test("is raised by an action that got no answer", async () => {
    expect(await findings([look("a"), says("I cannot tell.")], acting("unanswered"))).toMatchObject([
      { kind: "unknown-outcome", blame: "environment" },
    ]);
  });

  test("is not raised by one that was answered with an error", async () => {
    expect(await findings([look("a"), says("It failed.")], acting(undefined))).toEqual([]);
  });
});
