import fc from "fast-check";
import { expect, test } from "vitest";
import { stamp } from "../journal";
import { answerOf, contextUseOf, emptyThread, foldThread, pendingRetryOf, sizeOf, totalsOf } from "./index";

const runId = "run";
const usage = { input: 10, cacheRead: 80, cacheWrite: 10, output: 5 };
const makeup = { instructions: 100, tools: 100, people: 100, replies: 0, results: 0 };
const model = { provider: "mock", id: "m", contextTokens: 1_000 };

const event = (type, fields = {}) => ({ type, runId, ...fields });
const message = (text) => event("message.added", { text });
const price = { input: 2, cacheRead: 0.1, cacheWrite: 2.5, output: 10 };
const sent = { provider: "mock", model: "m", price, inputTokens: 200, maxTokens: 50, holdMicroUsd: 1_000, makeup };
const started = (request, fields = {}) => event("request.started", { request, ...sent, ...fields });
const replied = (request, blocks, fields = {}) =>
  event("request.replied", { request, blocks, stop: "end", usage, costMicroUsd: 7, ...fields });
const failed = (request, kind, partialText, fields = {}) =>
  event("request.failed", { request, failure: { kind, message: "Overloaded." }, partialText, ...fields });
const delta = (request, offset, text) => event("text.delta", { request, offset, text });
const text = (words) => ({ type: "text", text: words });
const call = (id) => ({ type: "call", id, name: "read_file", input: "{}" });
const opening = [event("run.queued"), message("Hello"), event("run.started", { model }), started(1)];

/** Numbers the events, a second apart. */
function framesOf(drafts) {
  let seq = 0;
  return drafts.map((draft) => (draft.type.endsWith(".delta") ? draft : stamp(draft, ++seq, seq * 1_000)));
}
const viewOf = (...drafts) => foldThread(emptyThread, framesOf([...opening, ...drafts]));
const kindsOf = (view) => view.items.map((item) => item.kind);

test("a delta makes a new reply and leaves everything else as it was", () => {
  const before = viewOf();
  const after = foldThread(before, [delta(1, 0, "Hi")]);
  expect(after.items[1]).toMatchObject({ state: "streaming", text: "Hi" });
  expect(after.items[0]).toBe(before.items[0]);
  expect(after.runs).toBe(before.runs);
});

test("frames that arrive twice change nothing", () => {
  const frames = framesOf([...opening, delta(1, 0, "Hi"), replied(1, [text("Hi there")])]);
  const view = foldThread(emptyThread, frames);
  expect(foldThread(view, frames)).toBe(view);
});

test("however deltas overlap or skip, the reply is a prefix of the real text", () => {
  const whole = "One 🙂 two three four five";
  const spans = fc.array(fc.tuple(fc.nat(whole.length), fc.nat(8)));
  fc.assert(
    fc.property(spans, (list) => {
      const view = viewOf(...list.map(([offset, length]) => delta(1, offset, whole.slice(offset, offset + length))));
      expect(whole.startsWith(view.items[1].text)).toBe(true);
      expect(foldThread(view, [delta(1, 0, whole)]).items[1].text).toBe(whole);
    }),
    { seed: 1 },
  );
});

test("a retried request replaces its partial text", () => {
  const broken = [delta(1, 0, "Hal"), failed(1, "transient", "Half", { retryInMs: 500 })];
  expect(viewOf(...broken).items[1]).toMatchObject({ state: "broken", text: "Half" });
  expect(pendingRetryOf(viewOf(...broken).runs[0])).toEqual({ at: 5_500, inMs: 500, reason: "Overloaded." });

  const retried = viewOf(...broken, started(2), delta(2, 0, "Whole"));
  expect(retried.items.slice(1)).toMatchObject([{ request: 2, text: "Whole" }]);
  expect(pendingRetryOf(retried.runs[0])).toBeNull();
});

test("a stopped reply keeps its partial text", () => {
  const view = viewOf(event("run.stopping"), failed(1, "stopped", "So far"), event("run.ended", { status: "stopped" }));
  expect(view.items.slice(1)).toMatchObject([{ state: "stopped", text: "So far" }, { kind: "end" }]);
  expect(view.runs[0]).toMatchObject({ status: "stopped", stopping: false });
  expect(answerOf(view.runs[0])).toBe("So far");
});

test("a reply stopped while thinking keeps that thinking", () => {
  const view = viewOf(failed(1, "stopped", "", { partialThinking: "Let me see" }));
  expect(view.items[1]).toMatchObject({ state: "stopped", thinking: "Let me see", text: "" });
});

test.each([[[]], [[text("")]], [[text("\n")]]])("a reply of %j is marked as empty", (blocks) => {
  expect(viewOf(replied(1, blocks)).items[1]).toMatchObject({ state: "empty" });
});

test("calls with no words between them share a block, and each gets its own verdict and result", () => {
  const view = viewOf(
    replied(1, [call("a")]),
    event("call.judged", { callId: "a", verdict: { effect: "deny", rule: null } }),
    event("call.ended", { callId: "a", status: "denied", text: "No." }),
    started(2),
    replied(2, [call("a"), call("b")]),
    event("call.started", { callId: "a" }),
  );
  expect(kindsOf(view)).toEqual(["message", "calls"]);
  expect(view.items[1].calls).toMatchObject([
    { status: "denied", verdict: { effect: "deny" }, result: { text: "No." } },
    { status: "running", verdict: null },
    { status: "pending" },
  ]);
});

test("a message sent during a reply follows that reply's calls and waits for the next request", () => {
  const during = [message("Also this"), replied(1, [text("Looking."), call("a")])];
  expect(viewOf(...during).items).toMatchObject([
    { waiting: false },
    { kind: "reply" },
    { kind: "calls" },
    { waiting: true },
  ]);
  expect(viewOf(...during, started(2)).items[3]).toMatchObject({ waiting: false });
});

test("people see only the notes about cut replies and repeated calls", () => {
  const notes = ["date", "uploads", "stopped", "cut", "repeating", "continue"];
  const view = viewOf(...notes.map((kind) => event("note.added", { kind })));
  expect(view.items.slice(2).map((item) => item.note)).toEqual(["cut", "repeating"]);
});

test("uploads in a row share a block, and a run's files go with the run", () => {
  const changed = (by, path, bytes) => event("files.changed", { runId: by, changes: [{ path, bytes }] });
  const view = viewOf(changed(null, "a", 1), changed(null, "b", 1), changed(null, "a", 2), changed(runId, "c", 3));
  expect(view.items.at(-1).changes).toEqual([
    { path: "a", bytes: 2 },
    { path: "b", bytes: 1 },
  ]);
  expect(view.runs[0].files).toEqual([{ path: "c", bytes: 3 }]);
  expect(view.filesSeq).toBe(view.seq);
});

test("time spent in line is not the run's time", () => {
  const next = { runId: "next" };
  const inLine = [event("run.queued", next), event("run.ended", { status: "done" })];
  const { runs } = viewOf(...inLine, event("run.started", next), event("run.ended", { ...next, status: "done" }));
  expect(runs[1].workedMs).toBe(1_000);
});

test("time spent paused is not the run's time", () => {
  const pause = event("run.paused", { reason: "requests", message: "At its limit." });
  expect(viewOf(pause).runs[0]).toMatchObject({ status: "paused", message: "At its limit." });
  const { runs } = viewOf(pause, event("run.resumed"), event("run.ended", { status: "done" }));
  expect(runs[0]).toMatchObject({ workedMs: 5_000, message: null });
});

const shortage = {
  budget: "Daily",
  unit: "usd",
  limit: 9,
  spent: 8,
  needs: 2,
  roomAt: null,
  isShared: false,
  others: [],
};

test.each([
  ["run.paused", "budget", event("run.woken")],
  ["run.paused", "budget", event("run.resumed")],
  ["run.waiting", "hold", event("run.woken")],
  ["run.waiting", "hold", message("More")],
  ["run.waiting", "hold", event("run.ended", { status: "stopped" })],
])("after %s for %s a run names its budget, until it goes on", (type, reason, next) => {
  const hindered = event(type, { reason, shortage, message: "No room." });
  expect(viewOf(hindered).runs[0]).toMatchObject({ reason, shortage, message: "No room." });
  expect(viewOf(hindered, next).runs[0]).toMatchObject({ reason: null, shortage: null, message: null });
});

test("totals count every request and say when a price is missing", () => {
  const { runs } = viewOf(
    replied(1, []),
    started(2, { price: null }),
    replied(2, [], { costMicroUsd: null }),
    started(3),
  );
  expect(totalsOf(runs[0].requests)).toEqual({
    requests: 3,
    tokens: 210,
    costMicroUsd: 7,
    heldMicroUsd: 1_000,
    savedMicroUsd: 0,
    unpriced: true,
    free: false,
    estimated: false,
  });
  expect(contextUseOf(runs)).toEqual({ tokens: 105, tokensMax: 1_000 });
});

test("a request's shares add up to the tokens that the provider reported", () => {
  expect(sizeOf(viewOf().runs[0].requests[0])).toMatchObject({ tokens: 75, reported: false });
  expect(sizeOf(viewOf(replied(1, [])).runs[0].requests[0])).toEqual({
    tokens: 100,
    reported: true,
    shares: { instructions: 33, tools: 34, people: 33, replies: 0, results: 0 },
  });
});

test("instructions and tools keep their size while the thread grows", () => {
  const longer = started(2, { makeup: { ...makeup, results: 100 } });
  expect(sizeOf(viewOf(replied(1, []), longer).runs[0].requests[1])).toMatchObject({ tokens: 125, reported: false });
  const { runs } = viewOf(replied(1, []), longer, replied(2, [], { usage: { ...usage, input: 77 } }));
  expect(sizeOf(runs[0].requests[1]).shares).toEqual({
    instructions: 33,
    tools: 34,
    people: 50,
    replies: 0,
    results: 50,
  });
});

const queuedFor = (person) => [
  event("run.queued", { runId: person, person }),
  event("message.added", { runId: person, person, text: `From ${person}` }),
];

test("another person's message waits below the run, and then stands above its own answer", () => {
  const waiting = [...queuedFor("ben"), ...queuedFor("cy"), replied(1, [text("Hi")])];
  expect(kindsOf(viewOf(...waiting))).toEqual(["message", "reply"]);
  expect(viewOf(...waiting).inLine).toMatchObject([{ person: "ben" }, { person: "cy" }]);

  const view = viewOf(...waiting, event("run.ended", { status: "done" }));
  expect(view.items.slice(1)).toMatchObject([{ text: "Hi" }, { kind: "end" }, { person: "ben", waiting: false }]);
  expect(view.inLine).toMatchObject([{ person: "cy" }]);
});

test("a message whose run ends in line is marked as withdrawn, and ends nothing else", () => {
  const view = viewOf(message("More"), ...queuedFor("ben"), event("run.ended", { runId: "ben", status: "stopped" }));
  expect(view.items.slice(1)).toMatchObject([
    { state: "streaming" },
    { waiting: true },
    { person: "ben", withdrawn: true },
  ]);
  expect(view.inLine).toEqual([]);
});
