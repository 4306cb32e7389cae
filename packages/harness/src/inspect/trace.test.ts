import { calls, says } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openThread, tool } from "../loop/fixture";
import { alignRuns } from "./compare";
import { traceOf } from "./fixture";
import { foldTrace } from "./fold-trace";
import { totalMs, workedMsAt } from "./time";
import { totalsOfTrace } from "./totals";
import { emptyTrace } from "./trace";

const look = (path) => calls("look", { path });
const [minute, hour] = [60_000, 3_600_000];

/** A run whose call waits an hour for a person, and then takes a minute. */
async function approvedRun() {
  const thread = await openThread({ rules: async () => [{ name: "ask", version: 1, tool: "*", effect: "ask" }] });
  thread.ports.tools = [tool("look", async () => ({ text: `${thread.waits.push(minute)}` }))];
  thread.mock.script(look("a"), says("Done."));
  await thread.ask("Go");
  thread.waits.push(hour);
  await thread.decide(1, { decision: "approve" });
  return thread;
}

test("every moment of a run is booked to one phase, and a wait for a person takes no room in the waterfall", async () => {
  const thread = await approvedRun();
  const trace = traceOf(thread);
  const endedAt = thread.events("run.ended")[0].at;
  expect(totalMs(trace.time)).toBe(endedAt - trace.startedAt);
  expect(Math.floor(trace.time.person / minute)).toBe(60);
  expect(Math.floor(trace.time.tools / minute)).toBe(1);
  expect(workedMsAt(trace, endedAt)).toBe(totalMs(trace.time) - trace.time.person);
});

test("a trace that a server began and a browser went on with is the same as one folded whole", async () => {
  const thread = await approvedRun();
  const { events } = thread.journal;
  fc.assert(
    fc.property(fc.nat(events.length), fc.nat(3), (cut, overlap) => {
      const begun = JSON.parse(JSON.stringify(foldTrace(emptyTrace("run-1"), events.slice(0, cut))));
      expect(foldTrace(begun, events.slice(Math.max(0, cut - overlap)))).toEqual(traceOf(thread));
    }),
    { seed: 1, numRuns: 50 },
  );
});

test("streamed text takes no piece twice, and none after a gap", async () => {
  const thread = await approvedRun();
  const open = foldTrace(emptyTrace("run-1"), thread.journal.events.slice(0, thread.events("request.started")[0].seq));
  const delta = (offset, text) => ({ type: "text.delta", runId: "run-1", request: 1, offset, text });
  expect(foldTrace(open, [delta(0, "One "), delta(0, "One two"), delta(20, "lost")]).streamed).toBe("One two");
});

test("the history counts once for each request that sent it, and once in the transcript", async () => {
  const thread = await openThread();
  const usage = (input_tokens) => ({ usage: { input_tokens, output_tokens: 10 } });
  thread.mock.script(calls("look", {}, usage(100)), says("Done.", usage(150)));
  await thread.ask("Go");
  expect(totalsOfTrace(traceOf(thread))).toMatchObject({ sentTokens: 250, receivedTokens: 20, transcriptTokens: 160 });
});

async function differences(left, right) {
  const thread = await openThread();
  thread.mock.script(...left, ...right);
  await thread.ask("Go");
  await thread.ask("Go");
  const rows = alignRuns(traceOf(thread, 1), traceOf(thread, 2));
  return rows.map(({ left, right, difference }) => [left?.request.n, right?.request.n, difference]);
}

test("two runs line up again after one has made a detour", async () => {
  expect(await differences([look("a"), look("b"), says("12")], [look("a"), look("x"), look("b"), says("13")])).toEqual([
    [1, 1, null],
    [undefined, 2, "alone"],
    [2, 3, null],
    [3, 4, "answer"],
  ]);
});

test("the same tool with other arguments is one step that differs", async () => {
  expect(await differences([look("a"), says("12")], [look("b"), says("12")])).toEqual([
    [1, 1, "arguments"],
    [2, 2, null],
  ]);
});
