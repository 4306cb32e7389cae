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

/** `brief` is for a cell of the grid. Only `whole` cuts no list short. */
type Length = "brief" | "usual" | "whole";

export function listOf(names: readonly string[], joint = ", ", length: Length = "usual"): string {
  const shown = length === "whole" ? names.length : limits.namesShownMax;
  const rest = names.length - shown;
  return names.slice(0, shown).join(joint) + (rest > 0 ? ` and ${rest} more` : "");
}

function describeConditions(conditions: Conditions, length: Length): string {
  const phrases = Object.entries(conditions).map(([argument, matchers]) => {
    const tests = Object.entries(matchers).map(([matcher, operand]) => {
      if (matcher === "present") return operand ? "is given" : "is left out";
      const texts = [operand].flat().map((value) => (/under/i.test(matcher) ? `${value}/` : String(value) || '""'));
      return `${matcherWords[matcher as MatcherName]} ${listOf(texts, /oneOf/i.test(matcher) ? ", " : " or ", length)}`;
    });
    // A bound or a folder speaks for itself.
    const isPlain = length === "brief" && Object.keys(matchers).every((matcher) => /above|below|under/i.test(matcher));
    // A name such as "to" would otherwise read as a word of the sentence.
    const name = /^(to|from|in|on|at|by|for|as|of|with)$/i.test(argument) ? `“${argument}”` : argument;
    return `${isPlain ? "" : `${name} `}${tests.join(" and ")}`;
  });
  return phrases.join(" and ");
}

/** Such as "amount above 200, unless currency is EUR". Empty for a rule that always holds. */
export function describeWhen(rule: Rule, length: Length = "usual"): string {
  const { when, unless, afterUntrusted, outside, address, onlyIfAllowed } = rule;
  const exception = describeConditions(unless, length);
  const thread = afterUntrusted === undefined ? "" : `${afterUntrusted ? "after" : "before"} untrusted content`;
  return [
    outside !== undefined && (outside ? "outside actions" : "all but outside actions"),
    address && (address === "supplied" ? "a supplied address" : "an address that nobody supplied"),
    describeConditions(when, length),
    thread,
    exception && `unless ${exception}`,
    onlyIfAllowed && length !== "brief" && "if otherwise allowed",
  ]
    .filter(Boolean)
    .join(", ");
}

export function describeAudience({ groups, users, except, agents }: Rule, length: Length = "usual"): string {
  const [included, excepted, used] = [[...groups, ...users], [...except.groups, ...except.users], agents].map((names) =>
    listOf(names, ", ", length),
  );
  return [included || "Everyone", excepted && ` but ${excepted}`, used && `, with ${used}`].join("");
}

/** Each round is a list of groups, of which one member must approve. An empty one is the person who asked. */
export function describeApprovers(rounds: readonly (readonly string[])[]): string {
  return rounds.map((groups) => listOf(groups, " or ", "whole") || "the person who asked").join(", then ");
}
