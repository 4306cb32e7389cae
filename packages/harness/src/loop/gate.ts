import type { CallBlock } from "../journal/blocks";
import type { Verdict } from "../journal/events";
import { judge, type Rule } from "../policy/rules";
import { checkArguments } from "../tools/arguments";
import { recordResult } from "./results";
import { openCalls } from "./state";
import type { Step } from "./step";

interface Ruling {
  verdict?: Verdict;
  /** Present when the call must not run. It goes back to the model as the call's result. */
  refusal?: { status: "error" | "denied"; text: string };
}

/** The one gate. A call runs only after this has recorded a verdict that allows it. */
export async function judgeCalls(step: Step): Promise<void> {
  const rules = await step.rules();
  for (const { block } of openCalls(step.thread).filter(({ stage }) => stage === "new")) {
    const { verdict, refusal } = examine(step, rules, block);
    if (verdict) step.writer.record({ type: "call.judged", runId: step.run.id, callId: block.id, verdict });
    if (refusal) recordResult(step, block, refusal);
  }
}

function examine({ thread, run, tools }: Step, rules: readonly Rule[], call: CallBlock): Ruling {
  const error = (text: string): Ruling => ({ refusal: { status: "error", text } });

  // None of a cut reply's calls run: even a whole one may depend on what the model meant to send after it.
  if (run.latest?.status === "replied" && run.latest.stop === "cut") {
    return error(
      "This call did not run, because your reply was cut off at the output limit. " +
        "Send it again, in smaller parts if it is long.",
    );
  }
  const tool = tools.find(({ name }) => name === call.name);
  if (!tool) {
    const offered = thread.setup?.tools.map(({ name }) => name).join(", ");
    return error(
      `There is no tool named ${JSON.stringify(call.name)}. ${offered ? `Use one of: ${offered}.` : "You have no tools."}`,
    );
  }
  const verdict = judge(rules, tool.name);
  if (verdict.effect !== "allow") return { verdict, refusal: { status: "denied", text: explain(verdict, tool.name) } };

  const checked = checkArguments(call.input, tool);
  return checked.ok ? { verdict } : error(`${checked.problem} Fix that and call ${tool.name} again.`);
}

function explain({ effect, rule, reason }: Verdict, tool: string): string {
  const why = !rule
    ? `no rule lets this person use ${tool}.`
    : effect === "ask"
      ? `the rule "${rule.name}" requires an approval for ${tool}, and nobody can give one here.`
      : `the rule "${rule.name}" forbids ${tool}.`;
  return `Denied: ${why}${reason ? ` Reason: ${reason}` : ""}\nThe call did not run. Do not repeat it or work around it; tell the person.`;
}
