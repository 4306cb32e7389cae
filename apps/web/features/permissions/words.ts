import type { Conditions, MatcherName } from "@roundtrip/harness/policy";
import { limits } from "./limits";
import type { Rule } from "./types";

export const matcherWords: Record<MatcherName, string> = {
  equals: "is",
  notEquals: "is not",
  oneOf: "is one of",
  notOneOf: "is none of",
  above: "above",
  notAbove: "at most",
  below: "below",
  notBelow: "at least",
  under: "under",
  notUnder: "not under",
  glob: "matches",
  notGlob: "does not match",
  host: "has host",
  notHost: "lacks host",
  present: "is given",
};

export function listOf(names: readonly string[], joint = ", "): string {
  const rest = names.length - limits.namesShownMax;
  return names.slice(0, limits.namesShownMax).join(joint) + (rest > 0 ? ` and ${rest} more` : "");
}

function describeConditions(conditions: Conditions, isBrief: boolean): string {
  const phrases = Object.entries(conditions).map(([argument, matchers]) => {
    const tests = Object.entries(matchers).map(([matcher, operand]) => {
      if (matcher === "present") return operand ? "is given" : "is left out";
      const texts = [operand].flat().map((value) => (/under/i.test(matcher) ? `${value}/` : String(value) || '""'));
      return `${matcherWords[matcher as MatcherName]} ${listOf(texts, /oneOf/i.test(matcher) ? ", " : " or ")}`;
    });
    // A bound or a folder speaks for itself.
    const isPlain = isBrief && Object.keys(matchers).every((matcher) => /above|below|under/i.test(matcher));
    return `${isPlain ? "" : `${argument} `}${tests.join(" and ")}`;
  });
  return phrases.join(" and ");
}

/** Such as "amount above 200, unless currency is EUR". Empty for a rule that always holds. */
export function describeWhen({ when, unless, afterUntrusted }: Rule, isBrief = false): string {
  const exception = describeConditions(unless, isBrief);
  const thread = afterUntrusted === undefined ? "" : `${afterUntrusted ? "after" : "before"} untrusted content`;
  return [describeConditions(when, isBrief), thread, exception && `unless ${exception}`].filter(Boolean).join(", ");
}

export function describeAudience({ groups, users, except, agents }: Rule): string {
  const excepted = listOf([...except.groups, ...except.users]);
  return [
    listOf([...groups, ...users]) || "Everyone",
    excepted && ` but ${excepted}`,
    agents.length > 0 ? `, with ${listOf(agents)}` : "",
  ].join("");
}

/** Each round is a list of groups, of which one member must approve. An empty one is the person who asked. */
export function describeApprovers(rounds: readonly (readonly string[])[]): string {
  return rounds.map((groups) => listOf(groups, " or ") || "the person who asked").join(", then ");
}
