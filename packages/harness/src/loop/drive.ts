import assert from "node:assert/strict";
import type { Draft, DraftOf } from "../journal/events";
import type { Journal } from "../journal/store";
import { ban } from "../policy/judge";
import { toSubject } from "../tools/tool";
import { Attendant } from "./attendant";
import { composeRequest } from "./body";
import { runNextCalls } from "./calls";
import { compact, dueCompaction, tooLong } from "./compact";
import { abandonRequest, commitEnding, interruptedFailure } from "./ending";
import { judgeCalls } from "./gate";
import { type Ending, type Move, nextMove, unsummarised } from "./next-move";
import { type Note, uploadsNote } from "./notes";
import { fallenBack, type Ports, type Shutdown, systemClock, withDefaults } from "./ports";
import { makeRequest } from "./request";
import { planRetry } from "./retry";
import { openCalls, type RunState } from "./state";
import type { Step } from "./step";
import { LeaseLost, Writer } from "./writer";

/** Why the driver let go. After `yielded` (a shutdown) and `lost` (the lease), the run goes on elsewhere. */
export type Outcome = Ending["status"] | "waiting" | "paused" | "yielded" | "lost";

/** Drives the thread's first unfinished run until it ends, pauses or waits for a person, or until a shutdown. */
export function drive(ports: Ports, shutdown: Shutdown = noShutdown()): Promise<Outcome> {
  const filled = withDefaults(ports);
  return whileLeased(async () => {
    const writer = await Writer.open(filled.journal, filled.clock);
    const run = await firstRun(writer);
    let step: Step = {
      ...filled,
      thread: writer.thread,
      run,
      writer,
      pictures: new Map(),
      attendant: new Attendant(writer, run, shutdown),
    };
    const unsubscribe = await filled.journal.onInbox(step.attendant.nudge);
    try {
      for (;;) {
        if (run.fallbackFor && step.fallback) step = { ...step, ...fallenBack(step.fallback) };
        const move = nextMove(step.thread, run, step.clock.now());
        const outcome =
          shutdown.begun.aborted && move.kind !== "end" ? await letGo(step, "yielded") : await perform(step, move);
        if (outcome) return outcome;
      }
    } finally {
      unsubscribe();
      await step.pacer.leave();
    }
  });
}

/** Ends the thread's first unfinished run where it stands. It needs no model and no tools, so any process can do it. */
export function endRun(journal: Journal, ending: Ending): Promise<Outcome> {
  return whileLeased(async () => {
    const writer = await Writer.open(journal, systemClock);
    const run = await firstRun(writer);
    while (!(await commitEnding(writer, run, ending)));
    return ending.status;
  });
}

/** Returns null while the run goes on. A commit that is refused changes nothing, and the next move is chosen afresh. */
async function perform(step: Step, move: Move): Promise<Outcome | null> {
  switch (move.kind) {
    case "start":
      await start(step);
      return null;
    case "note":
      addNote(step, move.note);
      return null;
    case "announce":
      addNote(step, uploadsNote(step.thread, await step.rules()));
      return null;
    case "request":
      return requestInTurn(step);
    case "backoff":
      // Saved first, so that people see the wait as it begins.
      if (await step.writer.commit([])) await step.attendant.whileIdle((signal) => step.clock.sleep(move.ms, signal));
      return null;
    case "abandon":
      abandonRequest(step.writer, step.run, planRetry(step.thread, step.run, { failure: interruptedFailure }));
      return null;
    case "judge":
      return judge(step);
    case "calls": {
      const hindrance = await runNextCalls(step);
      return hindrance ? rest(step, hindrance) : null;
    }
    case "park":
      return rest(step, { type: "run.waiting", runId: step.run.id, reason: "approval" });
    case "pause":
      return rest(step, { type: "run.paused", runId: step.run.id, ...move.pause });
    case "end":
      return (await commitEnding(step.writer, step.run, move.ending)) ? move.ending.status : null;
    case "rest":
      return letGo(step, move.status);
  }
}

async function start({ thread, run, writer, agent, model, tools, rules, mask }: Step): Promise<void> {
  // Only a run's first start sets up the context. From then on a change of rules is enforced by the gate alone.
  if (run.limits === null && run.purpose !== "fork") {
    const policy = await rules();
    const setup = {
      instructions: mask(agent.instructions).text,
      tools: tools
        .filter((tool) => !ban(policy, toSubject(tool)))
        .map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    };
    if (JSON.stringify(setup) !== JSON.stringify(thread.setup)) {
      writer.record({ type: "thread.configured", runId: run.id, ...setup });
    }
  }
  writer.record({
    type: "run.started",
    runId: run.id,
    agent: { name: agent.name, version: agent.version },
    model: { provider: model.provider, id: model.id, contextTokens: model.contextTokens, effort: model.effort },
    limits: agent.limits,
  });
}

/** Calls that can start at once do so under the rules that were just read. */
async function judge(step: Step): Promise<Outcome | null> {
  const rules = await step.rules();
  const underThem = { ...step, rules: async () => rules };
  const fresh = openCalls(step.thread).filter(({ stage }) => stage === "new");
  await judgeCalls(underThem, fresh);
  const move = nextMove(step.thread, step.run, step.clock.now());
  return move.kind === "calls" && !step.attendant.isWindingDown ? perform(underThem, move) : null;
}

function addNote({ run, writer, mask }: Step, { kind, text }: Note): void {
  writer.record({ type: "note.added", runId: run.id, kind, text: mask(text).text });
}

async function requestInTurn(step: Step): Promise<Outcome | null> {
  const { run, writer, attendant, pacer } = step;
  const reason = await pacer.enter();
  if (reason) {
    const news: Draft[] = reason === run.delay ? [] : [{ type: "run.delayed", runId: run.id, reason }];
    if (await writer.commit(news)) await attendant.whileIdle((signal) => pacer.wait(signal));
    return null;
  }
  // Or the run would find its own last hold in the way.
  if (writer.holdsOutcome && !(await writer.commit([]))) return null;
  const next = await composeRequest(step);
  const due = dueCompaction(step, next);
  if (due === "stuck") return perform(step, { kind: "end", ending: unsummarised(run) });
  if (!due && run.purpose === "compaction") return perform(step, { kind: "end", ending: { status: "done" } });
  if (!due && run.mustCompact === "refused") return perform(step, { kind: "end", ending: tooLong(step, next) });
  const made = await (due ? compact(step, due) : makeRequest(step, next));
  return made.kind === "blocked" ? rest(step, made.event) : null;
}

function rest(step: Step, event: DraftOf<"run.paused" | "run.waiting">): Promise<Outcome | null> {
  return letGo(step, event.type === "run.paused" ? "paused" : "waiting", event);
}

async function letGo({ writer }: Step, outcome: Outcome, ...last: Draft[]): Promise<Outcome | null> {
  return (await writer.commit(last, { release: true })) ? outcome : null;
}

function noShutdown(): Shutdown {
  const { signal } = new AbortController();
  return { begun: signal, deadline: signal };
}

/** A new run may still be in the inbox. */
async function firstRun(writer: Writer): Promise<RunState> {
  if (writer.thread.runs.length === 0) await writer.commit([]);
  const [run] = writer.thread.runs;
  assert(run, "The thread has no unfinished run");
  return run;
}

async function whileLeased(work: () => Promise<Outcome>): Promise<Outcome> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof LeaseLost) return "lost";
    throw error;
  }
}
