import type { Draft } from "../journal/events";
import { limits } from "../limits";
import { judge } from "../policy/rules";
import { ruleNameOf, type Tool } from "../tools/tool";
import { invoke } from "./invoke";
import { type Result, recordResult, unknownOutcomeText } from "./results";
import { type CallState, openCalls } from "./state";
import type { Step } from "./step";

interface Job {
  call: CallState;
  tool: Tool | undefined;
  /** An earlier worker started it as an outside action, and left no result. */
  inherited: boolean;
}

const unknown: Result = { status: "unknown", text: unknownOutcomeText };

/** Runs the next calls that may overlap: a stretch of reads, or else one call by itself. */
export async function runNextCalls(step: Step): Promise<void> {
  const { run, writer, attendant } = step;
  const wave = nextWave(step);

  const [first] = wave;
  if (first?.inherited && !(await mayResend(step, first))) return recordResult(step, first.call, unknown);

  const starts = wave
    .filter(({ call, tool }) => call.stage !== "started" || (tool?.effect === "outside" && !call.sent))
    .map(({ call, tool }): Draft => {
      const outside = tool?.effect === "outside" || undefined;
      return { type: "call.started", runId: run.id, callId: call.block.id, outside };
    });
  // This also saves the files that the previous call wrote, which these may read.
  if (!(await writer.commit(starts))) return;

  await attendant.during((signal) => Promise.all(wave.map((job) => runCall(step, job, signal))));
}

/** Only if the other system knows the second time for the same action, and no rule has forbidden it since. */
async function mayResend({ rules }: Step, { tool }: Job): Promise<boolean> {
  return tool?.idempotent === true && judge(await rules(), ruleNameOf(tool)).effect !== "deny";
}

function nextWave({ thread, tools }: Step): Job[] {
  const jobs = openCalls(thread)
    .slice(0, limits.parallelCallsMax)
    .map((call) => ({ call, tool: tools.find(({ name }) => name === call.block.name), inherited: call.sent }));
  const end = jobs.findIndex(({ call, tool }) => tool?.effect !== "read" || call.stage === "asking");
  return end < 0 ? jobs : jobs.slice(0, Math.max(1, end));
}

async function runCall(step: Step, { call, tool, inherited }: Job, signal: AbortSignal): Promise<void> {
  const startedAt = step.clock.now();
  const result: Result | null = tool
    ? await invoke(step, tool, call, signal)
    : { status: "error", text: `The tool ${call.block.name} is no longer available.` };
  // An aborted call stays open. Ending the run closes it; after a shutdown, the next worker takes it up.
  if (!result) return;
  const known = inherited && result.status === "error" ? failedRepeat(result) : result;
  recordResult(step, call, { ...known, durationMs: Math.max(0, step.clock.now() - startedAt) });
}

/** That the second attempt was turned away, or never left, says nothing about the first. */
function failedRepeat({ text, delivery }: Result): Result {
  if (delivery === "unsent") return unknown;
  return { status: "unknown", text: `${unknownOutcomeText}\nIt was sent a second time, with this result: ${text}` };
}
