import { v7 as uuid } from "uuid";
import { toolOf } from "../journal/blocks";
import type { Verdict } from "../journal/events";
import { limits } from "../limits";
import { judge, type Rule } from "../policy/rules";
import { checkArguments } from "../tools/arguments";
import { ruleNameOf } from "../tools/tool";
import { deniedByRule, invalid, notApproved, type Refusal, withdrawn } from "./refusals";
import { recordResult } from "./results";
import { type CallState, type Doubt, openCalls, type ThreadState } from "./state";
import type { Step } from "./step";

interface Ruling {
  verdict?: Verdict;
  /** Present when a person must answer first. */
  ask?: { tool: string; unknownCallId?: string };
  /** Present when the call must not run. It goes back to the model as the call's result. */
  refusal?: Refusal;
}

/** The one gate. A call runs only after this has recorded a verdict that allows it, or that a person has approved. */
export async function judgeCalls(step: Step): Promise<void> {
  const { thread, run, writer, clock } = step;
  const rules = await step.rules();
  let overtaken = false;
  for (const call of openCalls(thread).filter(({ stage }) => stage === "new")) {
    // What stood behind a withdrawn ask goes with it. Otherwise the very message that says "wait" would set it off.
    const { verdict, ask, refusal }: Ruling = overtaken ? { refusal: withdrawn } : examine(step, rules, call);
    overtaken = refusal === withdrawn;
    const ofCall = { runId: run.id, callId: call.block.id };
    if (verdict) writer.record({ type: "call.judged", ...ofCall, verdict });
    if (refusal) recordResult(step, call, refusal);
    if (ask) {
      const expiresAt = clock.now() + limits.approvalMs;
      writer.record({ type: "call.asked", ...ofCall, approvalId: uuid(), ...ask, input: call.input, expiresAt });
    }
  }
}

function examine({ thread, run, tools }: Step, rules: readonly Rule[], call: CallState): Ruling {
  const { block, approval } = call;
  if (approval && approval.decided?.decision !== "approve") return { refusal: notApproved(approval) };

  // None of a cut reply's calls run: even a whole one may depend on what the model meant to send after it.
  if (run.latest?.status === "replied" && run.latest.stop === "cut") return { refusal: invalid.cutOff };
  const tool = tools.find(({ name }) => name === block.name);
  if (!tool) return { refusal: invalid.noSuchTool(block.name, thread.setup?.tools ?? []) };

  const verdict = judge(rules, ruleNameOf(tool));
  if (verdict.effect === "deny") return { verdict, refusal: deniedByRule(verdict, ruleNameOf(tool)) };
  const checked = checkArguments(call.input, tool);
  if (!checked.ok) return { refusal: invalid.arguments(tool.name, checked.problem) };

  const doubt = latestDoubt(thread, call);
  if (verdict.effect === "allow" && !doubt) return { verdict };
  const asks: Verdict = verdict.effect === "ask" ? verdict : { effect: "ask", rule: null, reason: doubtReason };
  // An approval covers what its approver could see, and so no action that was lost since they were asked.
  if (approval && (doubt?.seq ?? 0) < approval.asked.seq) return { verdict: asks };
  if (run.unheard) return { verdict: asks, refusal: withdrawn };
  return { verdict: asks, ask: { tool: ruleNameOf(tool), unknownCallId: doubt?.block.id } };
}

const doubtReason = "An earlier call of this tool may or may not have taken effect.";

/** One that did happen still counts, because the model made this call before it could know that. */
function latestDoubt({ doubts }: ThreadState, call: CallState): Doubt | undefined {
  return doubts.findLast(({ block, happened }) => happened !== false && toolOf(block) === toolOf(call.block));
}
