import { matchesGlob } from "./glob";
import { compile } from "./matchers";
import { isFileRule, type Rule } from "./rule";
import { not, type Truth } from "./truth";
import { Arguments } from "./values";

export interface Match {
  rule: Rule;
  /** False if a condition could not be evaluated, and the rule counts only because it restricts. */
  certain: boolean;
}

/** The rules that name a tool, or one of the file subjects. A pattern such as `*` names tools only. */
export function rulesOn<Some extends Pick<Rule, "tool">>(rules: readonly Some[], subject: string): Some[] {
  const isOfFiles = isFileRule({ tool: subject });
  return rules.filter((rule) => matchesGlob(rule.tool, subject) && isFileRule(rule) === isOfFiles);
}

export function restricts({ effect }: Rule): boolean {
  return effect !== "allow";
}

/** What cannot be evaluated counts as a match for the rules that restrict, and as none for the others. */
export function matchesOf(rules: readonly Rule[], input: Record<string, unknown>, isTainted: boolean): Match[] {
  const given = new Arguments(input);
  const matches: Match[] = [];
  for (const rule of rules) {
    const truth = holds(rule, given, isTainted);
    if (truth ?? restricts(rule)) matches.push({ rule, certain: truth === true });
  }
  return matches;
}

export function holds({ when, unless, afterUntrusted }: Rule, given: Arguments, isTainted: boolean): Truth {
  if (afterUntrusted !== undefined && afterUntrusted !== isTainted) return false;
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

/** Names settle a tie. */
export function byStrictness(a: Rule, b: Rule): number {
  return rankOf(b) - rankOf(a) || (a.name < b.name ? -1 : 1);
}

/** Of two asks, the one that leaves the person less say is the stricter. */
function rankOf({ effect, approvers, remember }: Rule): number {
  if (effect !== "ask") return effect === "deny" ? 5 : 0;
  return 1 + (approvers?.length ? 2 : 0) + (remember ? 0 : 1);
}
