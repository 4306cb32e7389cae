import { arrange } from "../context/arrange";
import { isPersons } from "../context/history";
import { weightOfSetup } from "../context/size";
import { limits } from "../limits";
import { idempotencyKeyOf } from "../tools/idempotency";
import type { Parentage, Tool, ToolOutput } from "../tools/tool";
import { relayProgress } from "./progress";
import { provenanceOf } from "./provenance";
import { type Result, unknownOutcomeText } from "./results";
import type { Pass } from "./ruling";
import type { Step } from "./step";

/** Runs one tool within its time. Returns null when aborted, without waiting for a tool that ignores its signal. */
export async function invoke(step: Step, pass: Pass, outer: AbortSignal): Promise<Result | null> {
  const { call, tool, facts, reading } = pass;
  // Left open, an action that is on record as started would be taken for one that may have gone out.
  if (outer.aborted) return call.sent ? notSent : null;

  const timeoutMs = tool.timeoutMs ?? limits.toolTimeoutMs;
  const controller = new AbortController();
  const { signal } = controller;
  const abort = (): void => controller.abort();
  const aborted = new Promise<null>((resolve) => signal.addEventListener("abort", () => resolve(null)));
  const timer = setTimeout(abort, timeoutMs);
  outer.addEventListener("abort", abort);

  const progress = relayProgress(step, call.block.id);

  let output: ToolOutput | null = null;
  try {
    const running = tool.run(facts.input, {
      signal,
      idempotencyKey: idempotencyKeyOf(step.run.id, call.block.id),
      inputText: call.input,
      mask: (text) => step.mask(text).text,
      reading,
      lastSeen: (path) => step.thread.seen.get(path),
      firstUsedAt: step.thread.firstUsedAt.get(call.block.name),
      vision: step.model.vision !== false,
      progress: progress.report,
      parent: parentageOf(step, call.block.id),
    });
    output = await Promise.race([aborted, running]);
  } catch (error) {
    const cause = error instanceof Error ? error.message : String(error);
    if (!signal.aborted) output = { isError: true, delivery: "unanswered", text: `${tool.name} failed: ${cause}` };
  } finally {
    clearTimeout(timer);
    progress.close();
    outer.removeEventListener("abort", abort);
  }

  if (output) return resultOf(step, pass, strays(pass, output) ? overtaken : output);
  return outer.aborted ? null : resultOf(step, pass, timedOut(tool, timeoutMs));
}

function parentageOf({ thread, run }: Step, callId: string): Parentage {
  const { history, unsent, taint, addresses } = thread;
  const pins = (): string[] =>
    arrange(history, unsent)
      .filter(isPersons)
      .filter(({ id }) => history.pins.has(id))
      .map(({ text }) => text);
  return {
    callId,
    taint,
    suppliedIn: (text) => addresses.suppliedIn(text),
    used: { microUsd: run.used.microUsd, tokens: run.used.tokens },
    pins,
    get setupBytes() {
      return thread.setup ? weightOfSetup(thread.setup) : 0;
    },
    isResumed: run.isResumed,
  };
}

/** A file can arrive between the verdict and the run, and a tool must not change one that nobody judged. */
function strays({ tool, facts: { files } }: Pass, { changes = [] }: ToolOutput): boolean {
  const judged = new Set(files?.filter(({ kind }) => kind === "write").map(({ path }) => path));
  return !tool.judgedAfter && files !== undefined && changes.some(({ path }) => !judged.has(path));
}

const overtaken: ToolOutput = {
  isError: true,
  text: "The files changed while this call was being checked, so it changed nothing. Look at them again first.",
  summary: "Files changed meanwhile",
};

const notSent: Result = {
  status: "error",
  delivery: "unsent",
  text: "The call was not sent, because its worker was shut down. It changed nothing. Send it again.",
};

function timedOut({ name, effect }: Tool, timeoutMs: number): ToolOutput {
  const sequel = effect === "outside" ? "." : " and changed nothing. Ask for less at once.";
  return { isError: true, delivery: "unanswered", text: `${name} timed out after ${timeoutMs / 1000} s${sequel}` };
}

function resultOf(step: Step, pass: Pass, given: ToolOutput): Result {
  const { effect, judgedAfter } = pass.tool;
  const output = { ...given, untrusted: provenanceOf(step, pass, given) };
  return effect === "outside" && output.delivery === "unanswered"
    ? { ...output, status: "unknown", after: `\n${unknownOutcomeText}` }
    : { ...output, status: output.isError ? "error" : "ok", isUnjudged: judgedAfter };
}
