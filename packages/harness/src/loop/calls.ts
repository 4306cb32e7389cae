import type { Draft, DraftOf } from "../journal/events";
import { limits } from "../limits";
import { judgeCalls } from "./gate";
import { invoke } from "./invoke";
import { keepStaged, type Result, recordResult, unknownOutcomeText } from "./results";
import { examine, type Pass } from "./ruling";
import { type CallState, openCalls } from "./state";
import type { Step } from "./step";

const unknown: Result = { status: "unknown", text: unknownOutcomeText };

type Hindrance = DraftOf<"run.paused" | "run.waiting">;

/** Runs the next calls that may overlap: a stretch of reads, or else one call by itself, which may ask the run to rest. */
export async function runNextCalls(step: Step): Promise<Hindrance | null> {
  const { run, writer, attendant, tools } = step;
  const wave = nextWave(step);
  // What a file tool would touch depends on the files that the previous call wrote, so those are saved first.
  const looksAtFiles = wave.some(({ block }) => tools.some(({ name, prepare }) => name === block.name && prepare));
  if (looksAtFiles && writer.holdsFiles && !(await writer.commit([]))) return null;
  // An earlier worker started it as an outside action, and left no result.
  const inherited = wave.find(({ sent }) => sent);
  const passes = inherited ? await passToResend(step, inherited) : await judgeCalls(step, wave);
  if (inherited && passes.length === 0) {
    recordResult(step, inherited, unknown);
    return null;
  }
  if (passes.length < wave.length) return null;
  const [first] = wave;
  if (first?.staged) return keepStaged(step, first, first.staged).then(() => null);

  const starts = passes
    .filter(({ call, tool }) => call.stage !== "started" || (tool.effect === "outside" && !call.sent))
    .map(({ call, tool }): Draft => {
      const outside = tool.effect === "outside" || undefined;
      return { type: "call.started", runId: run.id, callId: call.block.id, outside };
    });
  if (!(await writer.commit(starts))) return null;

  const [hindrance = null] = await attendant.during((signal) =>
    Promise.all(passes.map((pass) => runCall(step, pass, Boolean(inherited), signal))),
  );
  return hindrance;
}

/** Only if the other system knows the second time for the same action, and the call would still pass. */
async function passToResend(step: Step, call: CallState): Promise<Pass[]> {
  const ruling = await examine(step, await step.rules(), call);
  return ruling.kind === "pass" && ruling.pass.tool.idempotent ? [ruling.pass] : [];
}

function nextWave({ thread, tools }: Step): CallState[] {
  const calls = openCalls(thread).slice(0, limits.parallelCallsMax);
  const isRead = ({ block, sent }: CallState): boolean =>
    !sent && tools.some(({ name, effect }) => name === block.name && effect === "read");
  const end = calls.findIndex((call) => !isRead(call) || call.stage === "asking");
  return end < 0 ? calls : calls.slice(0, Math.max(1, end));
}

async function runCall(step: Step, pass: Pass, isRepeat: boolean, signal: AbortSignal): Promise<Hindrance | null> {
  const startedAt = step.clock.now();
  const result = await invoke(step, pass, signal);
  // An aborted call stays open. Ending the run closes it; after a shutdown, the next worker takes it up.
  if (!result) return null;
  const { subagents, unfinished } = result;
  const runId = step.run.id;
  if (subagents && !pass.call.hasDelegated)
    step.writer.record({ type: "call.delegated", runId, callId: pass.call.block.id, subagents });
  if (unfinished === "waiting") return { type: "run.waiting", runId, reason: "subagents" };
  if (unfinished === "paused")
    return { type: "run.paused", runId, reason: "subagent", message: step.mask(result.text).text };

  const known = isRepeat && result.status === "error" ? failedRepeat(result) : result;
  recordResult(step, pass.call, { ...known, durationMs: Math.max(0, step.clock.now() - startedAt) });
  return null;
}

/** That the second attempt was turned away, or never left, says nothing about the first. */
function failedRepeat({ text, delivery, untrusted }: Result): Result {
  if (delivery === "unsent") return unknown;
  return {
    ...unknown,
    untrusted,
    text,
    before: `${unknownOutcomeText}\nIt was sent a second time, with this result:${untrusted ? "\n" : " "}`,
  };
}
