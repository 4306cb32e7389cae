import { call, calls, fails, replies, says, text, thinking } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { drive } from "../loop/drive";
import { openThread, startProvider } from "../loop/fixture";
import { emptyThread, foldThread } from "../views";
import { presetNames } from "./openai/presets";

const id = "claude-sonnet-5-6";
const switchesOf = ({ journal }) =>
  foldThread(emptyThread, journal.events).items.filter(({ kind }) => kind === "switch");

test("however a thread moves among providers, none refuses a request, and none sees another's reasoning", async () => {
  const names = ["anthropic", ...presetNames];
  const providers = await Promise.all(names.map((name) => startProvider(name === "anthropic" ? undefined : name)));
  const anyId = fc.constantFrom(undefined, "call_0", "functions.look:0", "x".repeat(70));
  const anyCall = fc.tuple(fc.constantFrom('{"path":"a"}', "", '{"path":'), anyId);
  const anyRun = fc.record({
    provider: fc.nat(names.length - 1),
    calls: fc.array(anyCall, { maxLength: 3 }),
    /** With a limit of one request, the next provider takes over between a call and its result. */
    isLeftHalfway: fc.boolean(),
    changesSetup: fc.boolean(),
  });

  const property = fc.asyncProperty(fc.array(anyRun, { minLength: 2, maxLength: 6 }), async (runs) => {
    const thread = await openThread();
    let outcome = "done";
    for (const run of runs) {
      const [name, { mock, model }] = [names[run.provider], providers[run.provider]];
      const thought = thinking(`thought of ${name}.`);
      const steps = [
        replies([thought, text("So."), ...run.calls.map(([input, callId]) => call("look", input, callId))]),
      ];
      mock.respond(() => steps.shift() ?? replies([thought, text("Done.")]));
      thread.ports.model = model({ id });
      thread.ports.agent.limits = { requests: run.isLeftHalfway ? 1 : 50, minutes: 30 };
      if (run.changesSetup) thread.ports.agent.instructions += " More.";
      outcome = await (outcome === "paused" ? thread.resume() : thread.ask("Go"));
      expect([mock.refused, outcome]).toEqual([[], expect.stringMatching(/done|paused/)]);
    }
  });
  await fc.assert(property, { seed: 20_270_101, numRuns: 60 });

  for (const [index, { mock }] of providers.entries()) {
    const seen = mock.requests.flatMap(({ bytes }) => bytes.toString().match(/thought of [\w.]+\./g) ?? []);
    expect(mock.requests.length).toBeGreaterThan(10);
    expect(seen.filter((thought) => thought !== `thought of ${names[index]}.`)).toEqual([]);
  }
}, 180_000);

test("Claude gets its thinking back after a turn with another provider, and the chat marks each change", async () => {
  const [thread, other] = [await openThread(), await startProvider("deepseek")];
  const claude = thread.ports.model;
  thread.mock.respond(() => replies([thinking("Mine."), text("Yes.")]));
  other.mock.script(calls("look"), says("Done."));
  for (const model of [claude, other.model({ id }), claude]) {
    thread.ports.model = model;
    await thread.ask("Go");
  }
  expect(thread.mock.requests[1].body.messages[1].content[0]).toMatchObject({ type: "thinking", thinking: "Mine." });
  expect(switchesOf(thread)).toMatchObject([
    { to: `deepseek/${id}`, isFallback: false },
    { to: `anthropic/${id}`, isFallback: false },
  ]);
});

test("effort goes only to a Claude model that takes that level", async () => {
  const thread = await openThread();
  thread.mock.respond(() => says("Yes."));
  for (const model of [id, "claude-opus-4-6", "claude-haiku-4-5"]) {
    thread.ports.model = thread.model({ id: model, effort: "xhigh" });
    await thread.ask("Go");
  }
  expect(thread.mock.requests.map(({ body }) => body.output_config)).toEqual([
    { effort: "xhigh" },
    undefined,
    undefined,
  ]);
});

async function withFallback() {
  const spare = await startProvider("ollama");
  const thread = await openThread({ fallback: { model: spare.model({ id, contextTokens: 50_000 }) } });
  return { thread, spare };
}

test("a model that stays down hands the rest of the run to the fallback, and the next run tries it again", async () => {
  const { thread, spare } = await withFallback();
  thread.mock.script(replies([thinking("Hm."), call("look")]), ...Array(4).fill(fails(529)), says("Back."));
  spare.mock.script(fails(500), calls("look"), says("Done."));
  expect([await thread.ask("Go"), await thread.ask("More")]).toEqual(["done", "done"]);
  expect(
    thread
      .events("request.started")
      .map(({ provider }) => provider[0])
      .join(""),
  ).toBe("aaaaaoooa");
  expect(thread.events("request.started")[5]).toMatchObject({ format: "openai", contextTokens: 50_000 });
  expect(thread.events("call.ended")).toHaveLength(2);
  expect(switchesOf(thread).map(({ isFallback }) => isFallback)).toEqual([true, false]);
});

test("a run that has fallen back stays there when another worker takes it up", async () => {
  const { thread, spare } = await withFallback();
  thread.ports.agent.limits.requests = 2;
  thread.mock.script(fails(429, { headers: { "retry-after": "3600" } }));
  spare.mock.script(calls("look"), says("Done."));
  expect([await thread.ask("Go"), await drive(thread.ports), await thread.resume()]).toEqual([
    "paused",
    "paused",
    "done",
  ]);
  expect(thread.mock.requests).toHaveLength(1);
});

test("a refusal is no outage, and a fallback that is down too ends the run", async () => {
  const { thread, spare } = await withFallback();
  thread.mock.script(fails(401));
  expect([await thread.ask("Go"), spare.mock.requests.length]).toEqual(["failed", 0]);
  for (const { mock } of [thread, spare]) mock.respond(() => fails(503));
  expect([await thread.ask("Go"), thread.mock.requests.length, spare.mock.requests.length]).toEqual(["failed", 5, 6]);
});

test("a summary falls back too", async () => {
  const { thread, spare } = await withFallback();
  thread.mock.script(calls("look"), says("Done."), says("Again."));
  await thread.ask("Go");
  await thread.ask("More");
  thread.mock.respond(() => fails(503));
  spare.mock.script(says("The summary."));
  expect(await thread.compact()).toBe("done");
  expect(thread.events("context.compacted")).toMatchObject([{ summary: { text: "The summary." } }]);
});
