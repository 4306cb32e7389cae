import { expect, test } from "vitest";
import { stamp } from "../../../packages/harness/src/journal/events";
import { answerOf, Orders } from "../scenario/orders";
import { audit } from "./audit";
import { sha256 } from "./evidence";

const body = Buffer.from("Refund order 1");

/** One run that refunded and shipped, and that nothing is wrong with. */
function soundEvidence() {
  const order = new Orders(1).add();
  const call = (name, id, reference) => ({
    type: "call",
    id,
    name,
    input: JSON.stringify({ reference }),
    outside: true,
  });
  const blocks = [call("shop__refund", "a", "refund-1-1"), call("shop__ship", "b", "ship-1")];
  const events = [
    { type: "run.queued" },
    { type: "message.added", text: "Go." },
    { type: "run.started", model: { id: "model" }, limits: {} },
    { type: "request.started", request: 1, holdMicroUsd: 90 },
    { type: "request.replied", request: 1, blocks, costMicroUsd: 70, providerRequestId: "req" },
    ...["a", "b"].flatMap((callId) => [
      { type: "call.judged", callId, verdict: { effect: "allow" } },
      { type: "call.started", callId, outside: true },
      { type: "call.ended", callId, status: "ok", text: "Booked.", action: "done" },
    ]),
    { type: "run.ended", status: "done" },
  ].map((draft, index) => stamp({ ...draft, runId: "run" }, index + 1, 0));
  const run = {
    ...{ id: "run", status: "done", answer: answerOf(order), costMicroUsd: 70 },
    calls: blocks.map(({ id }) => ({ id, status: "ok" })),
    actions: blocks.map(({ id }) => ({ id, outcome: "done" })),
  };
  Object.assign(order, { twist: null, runIds: ["run"], events: [...events] });
  const rows = events.map((event) => ({ seq: event.seq, event }));
  const bill = { microUsd: 70, tokens: 20 };
  const charge = { runId: "run", request: 1, ...bill, estimated: false, bodySha256: sha256(body) };
  const books = { charged: { ...bill }, holds: 0, miscounts: [] };
  const dossier = {
    order,
    rows,
    events,
    headSeq: rows.length,
    inboxItems: 0,
    unreadable: [],
    runs: [run],
    requestHashes: [sha256(body)],
    charges: [charge],
  };
  return {
    ...{ order, run, blocks, dossier, dossiers: [dossier], bill, charge, books },
    accounts: { books, capMicroUsd: 70, flaws: [] },
    requests: [{ id: "req", bytes: body, refusal: null, bill: () => bill }],
    arrivals: [
      { order, action: "refund", reference: "refund-1-1", idempotencyKey: "key-a" },
      { order, action: "ship", reference: "ship-1", idempotencyKey: "key-b" },
    ],
    seen: { lateCommits: [], overtakenCalls: [], shutdowns: [] },
  };
}

const problemsIn = (evidence) => audit(evidence).flatMap(({ problems }) => problems);

test("an idempotent action may arrive again under its key", () => {
  const evidence = soundEvidence();
  evidence.arrivals.push(evidence.arrivals[1]);

  expect(problemsIn(evidence)).toEqual([]);
});

test("an estimate may be over the bill, and may be for a request that never arrived", () => {
  const evidence = soundEvidence();
  evidence.charge.estimated = true;
  evidence.bill.microUsd = 1;

  expect(problemsIn(evidence)).toEqual([]);
  expect(problemsIn({ ...evidence, requests: [] })).toEqual([]);
});

test.for([
  ["the runs in the database are [run,second]", (e) => e.dossier.runs.push({ ...e.run, id: "second" })],
  ["its run has not ended", (e) => Object.assign(e.run, { status: "waiting" })],
  ["the faults do not explain it", (e) => Object.assign(e.run, { status: "failed" })],
  ["nobody stopped it", (e) => Object.assign(e.run, { status: "stopped" })],
  ["refund-1-1 arrived 2 times", (e) => e.arrivals.push(e.arrivals[0])],
  ["ship-1 arrived under the keys", (e) => e.arrivals.push({ ...e.arrivals[1], idempotencyKey: "another" })],
  ["never arrived, but is listed as done", (e) => e.arrivals.pop()],
  ["arrived, but is listed as not_started", (e) => Object.assign(e.run.actions[0], { outcome: "not_started" })],
  ["refund-1-2 is in no journal", (e) => e.arrivals.push({ ...e.arrivals[0], reference: "refund-1-2" })],
  ["went ahead without an approval", (e) => Object.assign(e.blocks[1], { name: "shop__refund" })],
  ["after another worker had taken the lease", (e) => e.seen.lateCommits.push({ order: e.order, saved: true })],
  ["a worker woke and sent a refund", (e) => e.seen.overtakenCalls.push({ order: e.order, callId: "a" })],
  ["No result", (e) => Object.assign(e.requests[0], { refusal: "No result" })],
  ["request 2 (order 1", (e) => e.requests.push(e.requests[0])],
  ["the bill is 71 micro-dollars", (e) => e.bill.microUsd++],
  ["the bill is 21 tokens", (e) => e.bill.tokens++],
  ["and the cap 69", (e) => e.accounts.capMicroUsd--],
  ["over an earlier cap", (e) => e.accounts.flaws.push("over an earlier cap")],
  ["request 1 has 0 charges", (e) => e.dossier.charges.pop()],
  ["2 charges for 1 requests", (e) => e.dossier.charges.push({ ...e.charge, request: 2 })],
  ["but its journal says 70", (e) => e.charge.microUsd++],
  ["over its hold of 90", (e) => Object.assign(e.charge, { microUsd: 91 })],
  ["its run cost 71", (e) => e.run.costMicroUsd++],
  ["billed 69 micro-dollars for 20 tokens, and charged 70", (e) => e.bill.microUsd--],
  ["and charged 70 for 19", (e) => Object.assign(e.charge, { estimated: true, tokens: 19 })],
  ["and has no charge", (e) => e.requests.push({ ...e.requests[0], id: "another" })],
  ["never reached the mock", (e) => e.requests.pop()],
  ["counters lack", (e) => e.books.miscounts.push("counters lack")],
  ["1 holds are left", (e) => e.books.holds++],
  ["event 3 is missing", (e) => e.dossier.rows.splice(2, 1)],
  ["shop__ship has 0 results", (e) => e.dossier.events.splice(-2, 1)],
  ["comes after its run's end", (e) => e.dossier.events.push({ ...e.dossier.events[1], seq: 13 })],
  ["its stream had event 4", (e) => e.order.events.splice(2, 1)],
  ["worker-1 ended with 1", (e) => e.seen.shutdowns.push({ worker: "worker-1", exit: 1 })],
])("the audit finds: %s", ([problem, spoil]) => {
  const evidence = soundEvidence();
  spoil(evidence);

  expect(problemsIn(evidence)).toContainEqual(expect.stringContaining(problem));
});
