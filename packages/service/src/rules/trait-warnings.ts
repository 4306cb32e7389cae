import { suits } from "@roundtrip/harness";
import type { Remark } from "../config/remarks";
import type { KnownSubject } from "./catalog";
import type { RuleEntry } from "./schema";
import { traitsOf } from "./traits";

/** Each message goes on from the words "The rule". `named` are the tools that the rule names. */
export function traitWarnings(rule: RuleEntry, named: readonly KnownSubject[]): Remark[] {
  const { tool, effect, outside, address, afterUntrusted, onlyIfAllowed } = rule;
  // A pattern may be meant for tools that are yet to come.
  if (tool.includes("*")) {
    const isMeantToRestrict = outside === true || address === "unsupplied" || afterUntrusted === true;
    if (effect !== "ask" || onlyIfAllowed || !isMeantToRestrict) return [];
    const message = `gives leave by asking: it opens any tool that ${tool} matches, also those that no rule allows. If that is not meant, make it ask only if another rule allows the call.`;
    return [{ path: ["onlyIfAllowed"], message }];
  }
  const isUnmet = (condition: Pick<RuleEntry, "outside" | "address">): boolean =>
    !named.some((subject) => suits(condition, traitsOf(subject)));
  if (isUnmet({ outside }))
    return [{ path: ["outside"], message: `can never apply: ${tool} is ${outside ? "no" : "an"} outside action.` }];
  return isUnmet({ address })
    ? [{ path: ["address"], message: `can never apply: ${tool} fetches no web address.` }]
    : [];
}
