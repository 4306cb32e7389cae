import type { Facts } from "../journal/values";
import { matchesGlob } from "./glob";
import { compile } from "./matchers";
import { givesLeave, isFileRule, type Rule } from "./rule";
import { not, type Truth } from "./truth";
import { Arguments } from "./values";

export interface Match {
  rule: Rule;
  /** False if a condition could not be evaluated, and the rule counts only because it restricts. */
  certain: boolean;
}

/** What rules can know of a call, beside its arguments. */
export type Circumstances = Pick<Facts, "untrusted" | "outside" | "address">;

/** The rules that name a tool, or one of the file subjects. A pattern such as `*` names tools only. */
export function rulesOn<Some extends Pick<Rule, "tool">>(rules: readonly Some[], subject: string): Some[] {
  const isOfFiles = isFileRule({ tool: subject });
  return rules.filter((rule) => matchesGlob(rule.tool, subject) && isFileRule(rule) === isOfFiles);
}

export function restricts({ effect }: Rule): boolean {
  return effect !== "allow";
}

/** What cannot be evaluated counts as a match for the rules that restrict, and as none for the others. */
export function matchesOf(
  rules: readonly Rule[],
  input: Record<string, unknown>,
  circumstances: Circumstances,
): Match[] {
  const given = new Arguments(input);
  const matches: Match[] = [];
  for (const rule of rules) {
    const truth = holds(rule, given, circumstances);
    if (truth ?? restricts(rule)) matches.push({ rule, certain: truth === true });
  }
  return matches;
}

export function holds(rule: Rule, given: Arguments, circumstances: Circumstances): Truth {
  if (!holdsIn(rule, circumstances)) return false;
  const { when, unless } = rule;
  try {
    const condition = when && compile(when);
    const met = condition ? condition(given) : true;
    const exception = met !== false && unless && compile(unless);
    const stands = exception ? not(exception(given)) : true;
    return stands === false ? false : met && stands;
  } catch {
    // Such as arguments that nest deeper than the stack. Whatever went wrong, the rule fails closed.
    return null;
  }
}

function holdsIn({ afterUntrusted, outside, address }: Rule, given: Circumstances): boolean {
  return (
    (afterUntrusted === undefined || afterUntrusted === Boolean(given.untrusted)) &&
    (outside === undefined || outside === Boolean(given.outside)) &&
    (address === undefined || address === given.address)
  );
}

/** The matches that count: an ask that is only for allowed calls has no say where no rule gives leave. */
export function inForce(matches: Match[]): Match[] {
  return matches.some(({ rule }) => givesLeave(rule)) ? matches : matches.filter(({ rule }) => !rule.onlyIfAllowed);
}

/** In a tie, the rule that gives leave has more to say about the call. After that, names settle it. */
export function byStrictness(a: Rule, b: Rule): number {
  return rankOf(b) - rankOf(a) || Number(givesLeave(b)) - Number(givesLeave(a)) || (a.name < b.name ? -1 : 1);
}

/** Of two asks, the one that leaves the person less say is the stricter. */
function rankOf({ effect, approvers, remember }: Rule): number {
  if (effect !== "ask") return effect === "deny" ? 5 : 0;
  return 1 + (approvers?.length ? 2 : 0) + (remember ? 0 : 1);
}
