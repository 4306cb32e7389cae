import type { Effect } from "@roundtrip/harness";
import { limits } from "../limits";
import type { Approvers } from "./approvers";
import type { Comparison, Treatment } from "./comparison";
import type { PastCall } from "./past-calls";

export interface Example {
  at: string;
  email: string;
  threadId: string;
  tool: string;
  /** The start of each argument that the rule tests, or of the paths that the call touched. */
  values: string;
  before: Treatment;
  after: Treatment;
}

export interface Replay {
  /** The calls of every tool that the rule names, today or in the draft. */
  total: number;
  changed: number;
  easier: number;
  inexact: number;
  /** Time ran out, and the figures are of the calls that were judged until then. */
  isPartial: boolean;
  /** `isChanged` with the same effect on both sides is an ask that is answered differently. */
  moves: { before: Effect; after: Effect; isChanged: boolean; count: number }[];
  /** How many approvals each set of approvers would be asked for, where that differs. */
  load: { approvers: Approvers; before: number; after: number }[];
  /** Calls that become easier first, then the latest. */
  examples: Example[];
}

export interface Tally {
  add(call: PastCall, comparison: Comparison): void;
  report(isPartial: boolean): Replay;
}

interface Change {
  call: PastCall;
  comparison: Comparison;
}

/** Holds a bounded amount, however many calls it is given. */
export function openTally(describe: (call: PastCall) => Pick<Example, "email" | "values">): Tally {
  const counts = { total: 0, changed: 0, easier: 0, inexact: 0 };
  const moves = new Map<string, Replay["moves"][number]>();
  const load = new Map<string, Replay["load"][number]>();
  let changes: Change[] = [];

  function countAsks({ approvers: rounds }: Treatment, side: "before" | "after"): void {
    for (const approvers of rounds) entryIn(load, approvers.join("\n"), { approvers, before: 0, after: 0 })[side] += 1;
  }

  return {
    add(call, comparison) {
      const { before, after, isChanged, isEasier, isInexact } = comparison;
      counts.total += 1;
      counts.changed += Number(isChanged);
      counts.easier += Number(isEasier);
      counts.inexact += Number(isInexact);
      const move = { before: before.effect, after: after.effect, isChanged, count: 0 };
      entryIn(moves, `${move.before} ${move.after} ${isChanged}`, move).count += 1;
      countAsks(before, "before");
      countAsks(after, "after");
      if (isChanged) changes.push({ call, comparison });
      if (changes.length >= limits.replayBatchCalls) changes = mostTelling(changes);
    },
    report: (isPartial) => ({
      ...counts,
      isPartial,
      moves: [...moves.values()],
      load: [...load.values()].filter(({ before, after }) => before !== after),
      examples: mostTelling(changes).map(({ call, comparison: { before, after } }) => ({
        ...describe(call),
        at: call.judgedAt.toISOString(),
        threadId: call.threadId,
        tool: call.facts.tool,
        before,
        after,
      })),
    }),
  };
}

function entryIn<Value>(map: Map<string, Value>, key: string, fresh: Value): Value {
  if (!map.has(key)) map.set(key, fresh);
  return map.get(key) ?? fresh;
}

function mostTelling(changes: readonly Change[]): Change[] {
  const byWeight = (a: Change, b: Change): number =>
    Number(b.comparison.isEasier) - Number(a.comparison.isEasier) ||
    b.call.judgedAt.getTime() - a.call.judgedAt.getTime();
  return changes.toSorted(byWeight).slice(0, limits.replayExamplesMax);
}
