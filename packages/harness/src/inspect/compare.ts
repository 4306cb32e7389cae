import { diffArrays } from "diff";
import { limits } from "../limits";
import { callsByRequest, type Trace, type TracedCall, type TracedRequest } from "./trace";

/** A request, and the calls that its reply made. */
export interface TracedStep {
  request: TracedRequest;
  calls: TracedCall[];
}

export interface AlignedSteps {
  left: TracedStep | null;
  right: TracedStep | null;
  /** The first thing in which they differ. `alone`: the other run has no such step. */
  difference: "alone" | "move" | "arguments" | "result" | "answer" | null;
}

/** Two runs side by side. The first row with a difference is where they diverge. */
export function alignRuns(left: Trace, right: Trace): AlignedSteps[] {
  const [lefts, rights] = [stepsOf(left), stepsOf(right)];
  // Equal steps find each other first, and the steps between them are paired by their tools.
  return pairUp(lefts, rights, deedOf, (these, those) => pairUp(these, those, moveOf, zip));
}

type Align = (lefts: TracedStep[], rights: TracedStep[]) => AlignedSteps[];

function pairUp(
  lefts: TracedStep[],
  rights: TracedStep[],
  keyOf: (step: TracedStep) => string,
  rest: Align,
): AlignedSteps[] {
  const stretches = diffArrays(lefts.map(keyOf), rights.map(keyOf), { maxEditLength: limits.diffEditsMax }) ?? [];
  const rows: AlignedSteps[] = [];
  let [leftDone, rightDone, leftAt, rightAt] = [0, 0, 0, 0];
  for (const { count, added, removed } of stretches) {
    if (!added && !removed) {
      rows.push(...rest(lefts.slice(leftDone, leftAt), rights.slice(rightDone, rightAt)));
      [leftDone, rightDone] = [leftAt + count, rightAt + count];
      rows.push(...zip(lefts.slice(leftAt, leftDone), rights.slice(rightAt, rightDone)));
    }
    if (!added) leftAt += count;
    if (!removed) rightAt += count;
  }
  return [...rows, ...rest(lefts.slice(leftDone), rights.slice(rightDone))];
}

function zip(lefts: TracedStep[], rights: TracedStep[]): AlignedSteps[] {
  return Array.from({ length: Math.max(lefts.length, rights.length) }, (_, index) => {
    const [left = null, right = null] = [lefts[index], rights[index]];
    return { left, right, difference: left && right ? differenceOf(left, right) : "alone" };
  });
}

function differenceOf(left: TracedStep, right: TracedStep): AlignedSteps["difference"] {
  if (moveOf(left) !== moveOf(right)) return "move";
  if (deedOf(left) !== deedOf(right)) return "arguments";
  if (left.calls.some(({ result }, index) => result?.digest !== right.calls[index]?.result?.digest)) return "result";
  return left.calls.length === 0 && left.request.reply?.digest !== right.request.reply?.digest ? "answer" : null;
}

function stepsOf(trace: Trace): TracedStep[] {
  const calls = callsByRequest(trace);
  return trace.requests.map((request) => ({ request, calls: calls.get(request.n) ?? [] }));
}

function moveOf({ request, calls }: TracedStep): string {
  return JSON.stringify([request.failure?.kind, request.reply?.stop, calls.map(({ tool }) => tool)]);
}

function deedOf(step: TracedStep): string {
  return moveOf(step) + JSON.stringify(step.calls.map(({ values }) => Object.entries(values).sort()));
}
