import type { CallBlock } from "../journal/blocks";
import type { Draft } from "../journal/events";
import { limits } from "../limits";
import { parseObject } from "../tools/arguments";
import { idempotencyKeyOf } from "../tools/idempotency";
import type { Tool, ToolOutput } from "../tools/tool";
import { unknownOutcomeText } from "./ending";
import { type Result, recordResult } from "./results";
import { type CallState, openCalls } from "./state";
import type { Step } from "./step";

interface Job extends CallState {
  tool: Tool | undefined;
}

/** Runs the next calls that may overlap: a stretch of reads, or else one call by itself. */
export async function runNextCalls(step: Step): Promise<void> {
  const { run, writer, attendant } = step;
  const wave = nextWave(step);

  // An earlier worker started this outside action and left no result. It must not go out twice.
  const [first] = wave;
  if (first?.outside) return recordResult(step, first.block, { status: "unknown", text: unknownOutcomeText });

  const starts = wave
    .filter(({ stage }) => stage !== "started")
    .map(({ block, tool }): Draft => {
      const outside = tool?.effect === "outside" || undefined;
      return { type: "call.started", runId: run.id, callId: block.id, outside };
    });
  // This also saves the files that the previous call wrote, which these may read.
  if (!(await writer.commit(starts))) return;

  await attendant.during((signal) => Promise.all(wave.map((job) => runCall(step, job, signal))));
}

function nextWave({ thread, tools }: Step): Job[] {
  const jobs = openCalls(thread)
    .slice(0, limits.parallelCallsMax)
    .map((call) => ({ ...call, tool: tools.find(({ name }) => name === call.block.name) }));
  const firstWrite = jobs.findIndex(({ tool }) => tool?.effect !== "read");
  return firstWrite < 0 ? jobs : jobs.slice(0, Math.max(1, firstWrite));
}

async function runCall(step: Step, { block, tool }: Job, signal: AbortSignal): Promise<void> {
  const startedAt = step.clock.now();
  const result: Result | null = tool
    ? await invoke(step, tool, block, signal)
    : { status: "error", text: `The tool ${block.name} is no longer available.` };
  // An aborted call stays open. Ending the run closes it; after a shutdown, the next worker takes it up.
  if (result) recordResult(step, block, { ...result, durationMs: Math.max(0, step.clock.now() - startedAt) });
}

/** Returns null when aborted. It does not wait for a tool that ignores its signal. */
async function invoke({ run, mask }: Step, tool: Tool, block: CallBlock, outer: AbortSignal): Promise<Result | null> {
  const parsed = parseObject(block.input);
  if (outer.aborted) return null;
  if (!parsed.ok) return { status: "error", text: parsed.problem };

  const timeoutMs = tool.timeoutMs ?? limits.toolTimeoutMs;
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort();
  const aborted = new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null)));
  const timer = setTimeout(abort, timeoutMs);
  outer.addEventListener("abort", abort);

  let output: ToolOutput | null = null;
  try {
    const context = { signal, idempotencyKey: idempotencyKeyOf(run.id, block.id), inputText: block.input };
    output = await Promise.race([aborted, tool.run(parsed.input, { ...context, mask: (text) => mask(text).text })]);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    if (!signal.aborted) output = { isError: true, text: `${tool.name} failed: ${cause}` };
  } finally {
    clearTimeout(timer);
    outer.removeEventListener("abort", abort);
  }

  if (output) return { ...output, status: output.isError ? "error" : "ok" };
  if (outer.aborted) return null;
  return tool.effect === "outside"
    ? { status: "unknown", text: unknownOutcomeText }
    : {
        status: "error",
        text: `${tool.name} timed out after ${timeoutMs / 1000} s and changed nothing. Ask for less at once.`,
      };
}
