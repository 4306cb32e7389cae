import type { ToolSpec } from "../journal/blocks";
import type { Verdict } from "../journal/events";
import type { Approval } from "./state";

/** What the model is told about a call that did not pass the gate. */
export interface Refusal {
  status: "error" | "denied" | "stopped";
  text: string;
  summary?: string;
}

const error = (text: string): Refusal => ({ status: "error", text });

export const invalid = {
  cutOff: error(
    "This call did not run, because your reply was cut off at the output limit. " +
      "Send it again, in smaller parts if it is long.",
  ),
  noSuchTool(name: string, offered: readonly ToolSpec[]): Refusal {
    const names = offered.map((tool) => tool.name).join(", ");
    return error(
      `There is no tool named ${JSON.stringify(name)}. ${names ? `Use one of: ${names}.` : "You have no tools."}`,
    );
  },
  arguments: (name: string, problem: string): Refusal => error(`${problem} Fix that and call ${name} again.`),
};

export const withdrawn: Refusal = {
  status: "stopped",
  text:
    "This call did not run. It, or one before it, needed an approval, and the person wrote a message instead. " +
    "Read the message first.",
  summary: "Withdrawn",
};

/** `tool` is given if all of its calls are denied. */
export function deniedByRule({ rule, reason, remembered }: Verdict, tool?: string): Refusal {
  if (remembered) return denied("a person has declined such calls, and asked for that answer to be remembered.");
  const why = rule
    ? `the rule "${rule.name}" forbids ${tool ?? "this call"}.`
    : `no rule lets this person ${tool ? `use ${tool}` : "make this call"}.`;
  return denied(reason ? `${why} Reason: ${reason}` : why);
}

export function notApproved({ decided }: Approval): Refusal {
  if (!decided) return withdrawn;
  if (decided.decision === "expire") return denied("the call needed an approval, and nobody gave one in time.");
  const note = decided.note ? ` Their note: ${JSON.stringify(decided.note)}` : "";
  return denied(`the person who was asked declined this call.${note}`);
}

function denied(why: string): Refusal {
  const text = `Denied: ${why}\nThe call did not run. Do not repeat it or work around it; tell the person.`;
  return { status: "denied", text };
}
