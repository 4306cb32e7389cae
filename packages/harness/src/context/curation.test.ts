import { call, fails, redacted, replies, says, startMockAnthropic, text, thinking } from "@roundtrip/testkit";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { stamp } from "../journal/events";
import { memoryJournal } from "../journal/memory";
import { drive } from "../loop/drive";
import { tool } from "../loop/fixture";
import { anthropicModel } from "../providers/anthropic/model";
import { emptyThread, foldThread } from "../views";
import { filler, isForSummary, keepInFile } from "./fixture";
import { ContextDesk } from "./outline";

const windows = { "claude-sonnet-5-6": 6_000, "claude-opus-5-6": 9_000, "claude-haiku-5-5": 6_000 };

const anyCall = fc.tuple(
  fc.constantFrom("look", "look", "forbidden", "missing"),
  fc.constantFrom(0, 300, 1_500, 4_000, 9_000),
);
const anyReply = fc
  .tuple(
    fc.array(fc.constantFrom(thinking("Hm."), redacted()), { maxLength: 2 }),
    fc.array(
      fc.oneof(fc.constantFrom(text("So."), text(filler(900))), {
        arbitrary: anyCall.map(([name, size]) => call(name, { path: `${size}` })),
        weight: 3,
      }),
      { maxLength: 3 },
    ),
    fc.constantFrom(undefined, undefined, undefined, undefined, "max_tokens", "schema_enforcement_failed"),
  )
  .map(([thoughts, blocks, stopReason]) => replies([...thoughts, ...blocks], { stopReason }));
const anyEdit = fc.record({
  kind: fc.constantFrom("drop", "drop", "replace", "invent", "reword", "note", "clear", "pin", "restore", "restore"),
  one: fc.nat(40),
  other: fc.nat(40),
});
const anyMoment = fc.record({
  step: fc.oneof(
    { arbitrary: anyReply, weight: 12 },
    fc.constantFrom(fails(529), fails(403), fails(400, { message: "prompt is too long" })),
  ),
  summary: fc.constantFrom(
    says("Summary."),
    says("Summary."),
    replies([thinking("Hm."), text("Summary.")]),
    says(""),
    fails(403),
  ),
  meanwhile: fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, fc.constantFrom("message", "stop"), anyEdit),
});
const anyInterlude = fc.oneof(
  anyEdit,
  fc.constantFrom("compact", "instructions"),
  fc.record({ model: fc.constantFrom(...Object.keys(windows)) }),
  fc.record({ fork: fc.nat(40), edit: fc.option(anyEdit) }),
);
const anyRun = fc.record({
  chars: fc.constantFrom(0, 0, 1_200, 4_000),
  moments: fc.array(anyMoment, { minLength: 1, maxLength: 6 }),
  after: fc.array(anyInterlude, { maxLength: 3 }),
});

/** The edit that a person could make of the context as it stands, or null. */
function editOf(events, { kind, one, other }) {
  const desk = new ContextDesk(events);
  const parts = desk.parts();
  const pick = (list, n = one) => list[n % list.length];
  const callId = pick(parts.filter((part) => part.kind === "result"))?.id.split(":")[1];
  const message = pick(events.filter(({ type }) => type === "message.added"))?.seq;
  const made = pick(events.filter(({ seq }) => desk.stands(seq)));
  const drop = parts.length > 0 && desk.dropping(pick(parts).id, pick(parts, other).id, "A detour.");
  const edits = {
    drop: typeof drop === "object" && drop,
    replace: callId && { kind: "replace", callId, text: "In short." },
    invent: callId && { kind: "replace", callId, text: "Invented.", invented: true },
    reword: message && !desk.pins.includes(message) && { kind: "reword", message, text: `Reworded ${message}.` },
    note: { kind: "note", text: "Mind this." },
    clear: desk.clearing(),
    pin: message &&
      desk.message(message)?.length < 100 && { kind: "pin", message, pinned: !desk.pins.includes(message) },
    restore: made && made.edit?.kind !== "reword" && { kind: "restore", edit: made.seq },
  };
  return edits[kind] || null;
}

/** Between boundaries each request extends the last, and every request holds every pin. */
function checkRequests({ events, bodies }) {
  const started = events.filter(({ type }) => type === "request.started").slice(-bodies.length);
  let prefix = "";
  for (const event of bodies.length > 0 ? events : []) {
    if (
      /^(thread.configured|context.(compacted|trimmed))$/.test(event.type) ||
      (event.edit && event.edit.kind !== "note")
    )
      prefix = "";
    const body = bodies[started.indexOf(event)];
    if (!body || event.purpose) continue;
    const messages = body.slice(body.indexOf(',"messages":'), -"]}".length);
    expect(messages.slice(0, prefix.length)).toBe(prefix);
    prefix = messages;
    const desk = new ContextDesk(events.slice(0, event.seq));
    for (const pin of desk.pins) expect(body).toContain(desk.message(pin));
  }
  foldThread(emptyThread, events);
}

// For a long check: CURATION_RUNS=10000 npx vitest run curation
test("whatever is replied, stopped, denied, edited, compacted, forked or switched, the provider refuses no request", async () => {
  const models = Object.fromEntries(Object.entries(windows).map(([id, contextTokens]) => [id, { contextTokens }]));
  const mock = await startMockAnthropic({ models });
  onTestFinished(() => mock.close());
  const modelOf = (id) => anthropicModel({ id, contextTokens: windows[id], baseUrl: mock.url, apiKey: mock.apiKey });
  const look = async ({ path }) => ({ text: filler(Number(path)) });
  const seen = new Map();

  const property = fc.asyncProperty(fc.array(anyRun, { minLength: 2, maxLength: 5 }), async (runs) => {
    mock.requests.length = 0;
    const ports = {
      journal: memoryJournal(),
      model: modelOf("claude-sonnet-5-6"),
      cheaperModel: runs.length % 2 === 0 ? modelOf("claude-haiku-5-5") : null,
      agent: { name: "helper", version: 1, instructions: "Help.", limits: { requests: 50, minutes: 30 } },
      tools: [tool("look", look), tool("forbidden", look)],
      rules: async () => [{ name: "look", version: 1, tool: "look", effect: "allow" }],
      clock: {
        now: () => Date.now() + slept,
        sleep: async (ms) => {
          slept += ms;
        },
      },
      overflow: keepInFile,
    };
    const journals = [ports.journal];
    let [slept, count, moments, ofRun] = [0, 0, [], {}];
    const say = (chars = 0) =>
      ports.journal.post({ type: "message.added", ...ofRun, text: `Message ${++count}. ${filler(chars)}`.trim() });
    const edit = (wish) => {
      const made = editOf(ports.journal.events, wish);
      if (made) ports.journal.post({ type: "context.edited", runId: null, person: "person", edit: made });
    };
    async function run(purpose, chars) {
      ofRun = { runId: `run-${++count}`, person: count % 3 === 0 ? "other" : "person" };
      ports.journal.post({ type: "run.queued", ...ofRun, purpose });
      if (!purpose) say(chars);
      while ((await drive(ports)) === "paused") ports.journal.post({ type: "run.resumed", ...ofRun });
    }
    async function fork({ fork: n, edit: wish }) {
      const requests = ports.journal.events.filter(({ type, purpose }) => type === "request.started" && !purpose);
      const from = requests[n % requests.length];
      if (!from) return;
      const copied = ports.journal.events.slice(0, from.seq - 1);
      ports.journal = memoryJournal();
      journals.push(ports.journal);
      ports.journal.events.push(
        ...copied,
        stamp({ type: "run.ended", runId: from.runId, status: "stopped", reason: "forked" }, from.seq, from.at),
      );
      if (wish) edit(wish);
      await run("fork");
    }
    mock.respond((request) => {
      const { step, summary, meanwhile } = moments.shift() ?? { step: says("Done."), summary: says("Summary.") };
      if (meanwhile === "message") say();
      else if (meanwhile === "stop") ports.journal.post({ type: "run.stopping", ...ofRun });
      else if (meanwhile) edit(meanwhile);
      return isForSummary(request) ? summary : step;
    });

    for (const { chars, moments: script, after } of runs) {
      moments = [...script];
      await run(undefined, chars);
      for (const interlude of after) {
        if (interlude === "compact") await run("compaction");
        else if (interlude === "instructions") ports.agent.instructions += " More.";
        else if (interlude.model) ports.model = modelOf(interlude.model);
        else if ("fork" in interlude) await fork(interlude);
        else edit(interlude);
      }
    }
    moments = [];
    await run();

    expect(mock.refused).toEqual([]);
    expect(ports.journal.events.at(-1)).toMatchObject({ type: "run.ended", status: "done" });
    journals.forEach(checkRequests);
    for (const { type, edit, summary, reason } of ports.journal.events) {
      const what = edit?.kind ?? (summary && "summary") ?? reason ?? type;
      seen.set(what, (seen.get(what) ?? 0) + 1);
    }
  });
  await fc.assert(property, { seed: 20_261_231, numRuns: Number(process.env.CURATION_RUNS ?? 80) });
  expect([...seen.keys()]).toEqual(
    expect.arrayContaining([
      "drop",
      "replace",
      "reword",
      "clear",
      "pin",
      "restore",
      "summary",
      "context.compacted",
      "forked",
      "run.stopping",
    ]),
  );
}, 3_600_000);
