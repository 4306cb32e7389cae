import type { ToolSpec } from "../journal/blocks";
import type { DraftOf } from "../journal/events";
import type { Verdict } from "../journal/values";
import type { Approval } from "./state";

/** What the model is told about a call that did not pass the gate. */
export interface Refusal {
  status: "error" | "denied" | "stopped";
  text: string;
  summary?: string;
  invalid?: DraftOf<"call.ended">["invalid"];
}

const error = (invalid: Refusal["invalid"], text: string): Refusal => ({ status: "error", text, invalid });

export const invalid = {
  cutOff: error(
    "cut",
    "This call did not run, because your reply was cut off at the output limit. " +
      "Send it again, in smaller parts if it is long.",
  ),
  noSuchTool(name: string, offered: readonly ToolSpec[]): Refusal {
    const names = offered.map((tool) => tool.name).join(", ");
    return error(
      "tool",
      `There is no tool named ${JSON.stringify(name)}. ${names ? `Use one of: ${names}.` : "You have no tools."}`,
    );
  },
  arguments: (name: string, problem: string): Refusal =>
    error("arguments", `${problem} Fix that and call ${name} again.`),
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

export function changesDenied({ rule, reason, remembered }: Verdict): Refusal {
  if (remembered)
    return denied("a person has declined such changes, and asked for that answer to be remembered.", undone);
  const why = rule ? `the rule "${rule.name}" forbids` : "no rule allows";
  return denied(`${why} a change that this call made.${reason ? ` Reason: ${reason}` : ""}`, undone);
}

export function notApproved({ asked, decided }: Approval): Refusal {
  if (!decided) return withdrawn;
  const fate = asked.staged && undone;
  if (decided.decision === "expire") return denied("the call needed an approval, and nobody gave one in time.", fate);
  const note = decided.note ? ` Their note: ${JSON.stringify(decided.note)}` : "";
  return denied(`the person who was asked declined this call.${note}`, fate);
}

const undone = "It ran on a copy of the files, and none of its changes were kept.";

function denied(why: string, fate = "The call did not run."): Refusal {
  const text = `Denied: ${why}\n${fate} Do not repeat it or work around it; tell the person.`;
  return { status: "denied", text };
}
