import { stringify } from "safe-stable-stringify";
import { v7 as uuid } from "uuid";
import { limits } from "../limits";
import { abridge } from "../policy/abridge";
import { withdrawn } from "./refusals";
import { recordResult } from "./results";
import { examine, type Pass, type Ruling } from "./ruling";
import { type CallState, openCalls } from "./state";
import type { Step } from "./step";

/**
 * The one gate. It records a ruling for each call, and returns a pass for each that may run. A reply's calls come here
 * together, so that all of its asks are open at once, and each comes again just before it runs.
 */
export async function judgeCalls(step: Step, calls: readonly CallState[]): Promise<Pass[]> {
  const rules = await step.rules();
  const passes: Pass[] = [];
  for (const call of calls) {
    const ruling = await examine(step, rules, call);
    record(step, call, ruling);
    if (ruling.kind === "pass") passes.push(ruling.pass);
    if (ruling.kind === "refuse" && ruling.refusal === withdrawn) {
      withdrawAfter(step, call);
      break;
    }
  }
  return passes;
}

function record(step: Step, call: CallState, ruling: Ruling): void {
  const { thread, run, writer, clock } = step;
  const ofCall = { runId: run.id, callId: call.block.id };
  if (ruling.judged) {
    const { verdict } = ruling.judged;
    const facts = abridge(ruling.judged.facts);
    const isKnown = stringify([verdict, facts]) === stringify([call.judged?.verdict, call.judged?.facts]);
    const isConfirmed = isKnown && ruling.kind === "pass" && call.stage !== "new";
    if (!isConfirmed) writer.record({ type: "call.judged", ...ofCall, verdict, facts });
  }
  if (ruling.kind === "refuse") recordResult(step, call, ruling.refusal);
  if (ruling.kind === "ask") {
    const question = { tool: ruling.judged.facts.tool, input: call.input, ...ruling.ask };
    const expiresAt = clock.now() + limits.approvalMs;
    writer.record({ type: "call.asked", ...ofCall, approvalId: uuid(), ...question, expiresAt, taint: thread.taint });
  }
}

/** What stood behind a withdrawn ask goes with it. Otherwise the very message that says "wait" would set it off. */
function withdrawAfter(step: Step, call: CallState): void {
  const { calls } = step.thread;
  const later = openCalls(step.thread).filter((open) => calls.indexOf(open) > calls.indexOf(call));
  for (const open of later) recordResult(step, open, withdrawn);
}
