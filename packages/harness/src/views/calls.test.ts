import { expect, test } from "vitest";
import { stamp } from "../journal";
import { emptyThread, foldThread } from "./index";

const makeup = { instructions: 1, tools: 1, people: 1, replies: 0, results: 0 };
const event = (type, fields = {}) => ({ type, runId: "run", ...fields });
const refund = (id) => ({
  type: "call",
  id,
  name: "shop__refund",
  tool: "shop.refund",
  outside: true,
  input: `{"order":"${id}"}`,
});
const reply = (request, blocks, runId = "run") => [
  event("request.started", { runId, request, makeup }),
  event("request.replied", { runId, request, blocks, stop: "end" }),
];
const asked = (callId, fields = {}) => event("call.asked", { callId, approvalId: `ask-${callId}`, ...fields });
const decided = (callId, decision, fields = {}) =>
  event("call.decided", { callId, approvalId: `ask-${callId}`, decision, ...fields });
const sent = (callId) => event("call.started", { callId, outside: true });
const ended = (callId, status, action) => event("call.ended", { callId, status, action });

const opening = [event("run.queued"), event("run.started"), ...reply(1, [refund("a"), refund("b"), refund("c")])];
const waiting = [asked("a"), asked("b"), asked("c"), event("run.waiting")];

/** Numbers the events, a second apart. */
const viewOf = (...drafts) =>
  foldThread(
    emptyThread,
    [...opening, ...drafts].map((draft, index) => stamp(draft, index + 1, (index + 1) * 1_000)),
  );
const callsIn = (view) => view.items.flatMap((item) => item.calls ?? []);
const statesIn = (view) => callsIn(view).map((call) => call.ask.state);

test("each ask has its own decision, and a call goes by the name that rules use", () => {
  expect(viewOf(...waiting).runs[0].status).toBe("waiting");
  const edit = { note: "Half of it", input: '{"order":"z"}' };
  const view = viewOf(...waiting, decided("a", "approve", edit), decided("b", "deny"), decided("c", "expire"));
  expect(statesIn(view)).toEqual(["approved", "denied", "expired"]);
  expect(callsIn(view)[0]).toMatchObject({ tool: "shop.refund", editedInput: edit.input, ask: { decided: edit } });
  expect(view.runs[0].status).toBe("queued");
});

test.each([
  ["message.added", "withdrawn"],
  ["run.stopping", "stopped"],
])("%s closes the asks that are still open", (type, state) => {
  const view = viewOf(...waiting, decided("b", "deny"), event(type), ended("a", "stopped", "not_started"));
  expect(statesIn(view)).toEqual([state, "denied", state]);
});

test("a call that is asked about again is open again", () => {
  const view = viewOf(...waiting, decided("a", "approve"), asked("a", { approvalId: "again" }));
  expect(callsIn(view)[0]).toMatchObject({ status: "asking", ask: { state: "open", asked: { approvalId: "again" } } });
  expect(callsIn(view)[0].earlierAsks).toMatchObject([{ state: "approved" }]);
});

test("time spent waiting for a person is not work", () => {
  const rest = [decided("a", "approve"), event("run.started"), event("run.ended", { status: "done" })];
  const idle = Array.from({ length: 60 }, () => event("note.added", { kind: "date" }));
  expect(viewOf(...waiting, ...idle, ...rest).runs[0].workedMs).toBe(7_000 + 2_000);
});

test("a run lists its outside actions, and an unknown one can be settled after the run has ended", () => {
  const run = [sent("a"), ended("a", "error", "done"), sent("b"), ended("b", "unknown", "unknown")];
  const outcomesIn = (view) => view.runs[0].actions.map((call) => call.action);
  expect(outcomesIn(viewOf(sent("a")))).toEqual(["running", "not_started", "not_started"]);
  expect(outcomesIn(viewOf(...run))).toEqual(["done", "unknown", "not_started"]);

  const repeat = [
    event("run.ended", { status: "stopped" }),
    event("run.queued", { runId: "next" }),
    ...reply(1, [refund("d")], "next"),
    asked("d", { runId: "next", unknownCallId: "b" }),
  ];
  expect(callsIn(viewOf(...run, ...repeat))[3].ask.earlier).toEqual({ input: '{"order":"b"}', happened: null });

  const view = viewOf(...run, ...repeat, event("call.settled", { callId: "b", happened: true }));
  expect(outcomesIn(view)).toEqual(["done", "done", "not_started"]);
  expect(callsIn(view)[1]).toMatchObject({ status: "unknown", happened: true });
  expect(callsIn(view)[3].ask.earlier.happened).toBe(true);
});

test("a delay lasts until the next request", () => {
  const delayed = event("run.delayed", { reason: "rate" });
  expect(viewOf(delayed).runs[0].delay).toBe("rate");
  expect(viewOf(delayed, ...reply(2, [])).runs[0].delay).toBeNull();
});
