import { call, fails, redacted, replies, says, text, thinking } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEvent } from "../journal/events";
import { drive } from "../loop/drive";
import { openThread, tool } from "../loop/fixture";
import { fold } from "../loop/fold";
import { buildContext } from "./context";

const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom("", "\n", "\ud83d", "a\u0000b", "\\ud83d"));
const anyCall = fc
  .tuple(
    fc.constantFrom("look", "write", "forbidden", "missing"),
    fc.oneof(
      anyText.map((path) => ({ path })),
      fc.constantFrom('{"path":', "[]", '{"path":7}'),
    ),
  )
  .map(([name, input]) => call(name, input));
const anyReply = fc
  .tuple(
    fc.array(fc.constantFrom(thinking(""), thinking("Hm."), redacted()), { maxLength: 2 }),
    fc.array(fc.oneof(anyText.map(text), anyCall), { maxLength: 4 }),
    fc.constantFrom(undefined, undefined, undefined, "max_tokens", "refusal", "schema_enforcement_failed"),
    fc.option(fc.record({ after: fc.nat(3), next: fc.constantFrom("close", "error") }), { nil: undefined, freq: 2 }),
  )
  .map(([thoughts, blocks, stopReason, fault]) => replies([...thoughts, ...blocks], { stopReason, fault }));
const anyMoment = fc.record({
  step: fc.oneof({ arbitrary: anyReply, weight: 6 }, fc.constantFrom(fails(529), fails(403))),
  meanwhile: fc.constantFrom("nothing", "nothing", "nothing", "message", "stop", "shutdown", "newInstructions"),
});

test("whatever happens, no request is refused, each extends the last up to a boundary, and no message is lost", async () => {
  const property = fc.asyncProperty(fc.array(anyMoment, { minLength: 4, maxLength: 14 }), async (script) => {
    const moments = [...script];
    const echo = async ({ path }) => ({ text: path ?? "" });
    const thread = await openThread({
      tools: [tool("look", echo), tool("write", echo, { effect: "write" }), tool("forbidden", echo)],
      rules: async () => ["look", "write"].map((name) => ({ name, version: 1, tool: name, effect: "allow" })),
    });
    const said = [];
    const nextMessage = () => said[said.push(`Message ${said.length}.`) - 1];
    let shutdown = new AbortController();
    thread.mock.respond(() => {
      const { step, meanwhile } = moments.shift() ?? { step: says("Done.") };
      if (meanwhile === "message") thread.say(nextMessage());
      if (meanwhile === "stop") thread.stop();
      if (meanwhile === "shutdown") shutdown.abort();
      if (meanwhile === "newInstructions") thread.ports.agent.instructions += " More.";
      return step;
    });

    for (let last = false; !last; ) {
      last = moments.length === 0;
      shutdown = new AbortController();
      let outcome = await thread.ask(nextMessage(), { begun: shutdown.signal, deadline: shutdown.signal });
      while (outcome === "paused" || outcome === "yielded") {
        outcome = await (outcome === "paused" ? thread.resume() : drive(thread.ports));
      }
    }

    expect(thread.mock.refused).toEqual([]);
    expect(thread.journal.bodies.at(-1).match(/Message \d+\./g)).toEqual(said);
    const bodies = [...thread.journal.bodies];
    let prefix = "";
    for (const { type } of thread.journal.events) {
      if (type === "thread.configured") prefix = "";
      if (type !== "request.started") continue;
      const body = bodies.shift();
      expect(body.slice(0, prefix.length)).toBe(prefix);
      prefix = body.slice(0, -"]}".length);
    }
    const stored = thread.journal.events.map((event) => parseEvent(JSON.parse(JSON.stringify(event))));
    expect(fold(stored)).toEqual(fold(thread.journal.events));
  });
  await fc.assert(property, { seed: 20_261_225, numRuns: 60 });
});

test("a context in which a call has no result is never built", async () => {
  const thread = await openThread();
  thread.mock.script(replies([call("look")]), says("Done."));
  await thread.ask("Go");
  const { events } = thread.journal;
  const beforeResult = events.slice(
    0,
    events.findIndex(({ type }) => type === "call.ended"),
  );
  expect(() => buildContext(fold(beforeResult))).toThrow("do not pair up");
});
