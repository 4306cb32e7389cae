import { type Effect, strictness } from "@roundtrip/harness/policy";
import type { Cell, RulesByName } from "./types";
import { describeWhen } from "./words";

export interface CellSummary {
  effect: Effect;
  /** Empty if every call gets the effect. */
  condition: string;
  rule: string | null;
  isSelfApproved: boolean;
}

/** Leads with what lets a call through at all, or with the ask that an allowed call may meet. */
export function summarise({ usual, exceptions, guards }: Cell, rules: RulesByName): CellSummary {
  const isSelfApproved = [usual, ...exceptions].some(({ approvers }) =>
    approvers.some((groups) => groups.length === 0),
  );
  const conditionOf = (name: string): string => {
    const rule = rules.get(name);
    return rule ? describeWhen(rule, "brief") : "in some cases";
  };
  const mildest = exceptions.toSorted((a, b) => strictness[a.effect] - strictness[b.effect])[0];
  if (!mildest) {
    // A guard is on nearly every action, so it never leads, and gives way to any exception.
    const isForTaint = guards.every(({ rule }) => rules.get(rule)?.afterUntrusted);
    const caveat = isForTaint ? "asks if tainted" : "may ask";
    const condition = usual.effect === "allow" && guards.length > 0 ? caveat : "";
    return { effect: usual.effect, condition, rule: usual.rule, isSelfApproved };
  }

  const more = exceptions.length > 1 ? `, +${exceptions.length - 1}` : "";
  const condition = conditionOf(mildest.rule) + more;
  const leads = usual.effect === "deny" || (usual.effect === "allow" && mildest.effect === "ask");
  if (leads) return { effect: mildest.effect, condition, rule: mildest.rule, isSelfApproved };
  const not = /^(under|above|below|after|before) /.test(condition) ? "not" : "not if";
  const twist = { allow: "but allow", ask: "other approvers", deny: not }[mildest.effect];
  return { effect: usual.effect, condition: `${twist} ${condition}`, rule: usual.rule, isSelfApproved };
}
