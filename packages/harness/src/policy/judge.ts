import type { Facts, FileAccess, Verdict } from "../journal/values";
import { FileRules, reader, subjectOf } from "./file-rules";
import { byStrictness, inForce, type Match, matchesOf, restricts, rulesOn } from "./match";
import { givesLeave, isConditional, narrowedTo, type Rule, type Traits } from "./rule";

export interface Judgement {
  verdict: Verdict;
  /** Every rule that matches, the strictest first. */
  matches: Match[];
}

/** A tool as far as rules go, before any call. */
export interface Subject {
  tool: string;
  /** What every call of it does to some file. */
  fileKinds?: readonly FileAccess["kind"][];
  /** Where they are not known, a rule that depends on them counts as one that may match. */
  traits?: Traits;
}

const noMatch: Verdict = { effect: "deny", rule: null };

/** Among the rules that match, deny beats ask beats allow. No match is a deny. Their order never matters. */
export function judge(rules: readonly Rule[], facts: Facts): Verdict {
  return explain(rules, facts).verdict;
}

/** Each file that a call touches needs leave from a file rule. For all but reading, a rule on the tool will do too. */
export function explain(rules: readonly Rule[], facts: Facts): Judgement {
  const { tool, input, files = [] } = facts;
  const named = rulesOn(rules, tool);
  const onTool = matchesOf(named, input, facts);
  const hasLeave = onTool.some(({ rule }) => givesLeave(rule));

  const fileRules = new FileRules(rules, facts.untrusted === true);
  const onFiles = new Map<Rule, Match>();
  let isCovered = true;
  for (const access of files) {
    const needsReading = access.kind === "read" && tool !== reader;
    const matches = needsReading ? fileRules.matchesToRead(access.path) : fileRules.matches(access);
    if (matches.length === 0 && (needsReading || !hasLeave)) isCovered = false;
    for (const match of matches) onFiles.set(match.rule, match);
  }
  // Naming a folder must not get round a rule against the same call on something in it.
  const reach = reachOf(facts);
  if (reach) for (const match of matchesOf(named.filter(restricts), reach, facts)) onFiles.set(match.rule, match);
  if (onFiles.size > 0) for (const { rule } of onTool) onFiles.delete(rule);

  const matches = inForce([...onTool, ...onFiles.values()]).sort((a, b) => byStrictness(a.rule, b.rule));
  const winner = matches[0]?.rule;
  return { verdict: winner && (isCovered || winner.effect === "deny") ? verdictOf(winner) : noMatch, matches };
}

/** The arguments with, in place of each path, the list of the files that it leads to. */
function reachOf({ input, files = [] }: Facts): Facts["input"] | null {
  const paths: Record<string, string[]> = {};
  for (const { argument, path } of files) {
    if (argument === undefined) continue;
    paths[argument] ??= [];
    paths[argument].push(path);
  }
  return Object.keys(paths).length > 0 ? { ...input, ...paths } : null;
}

export function verdictOf({ name, version, effect, reason }: Rule): Verdict {
  return { effect, rule: { name, version }, reason };
}

/** The verdict that every call of the tool gets if all of them are denied, and otherwise null. */
export function ban(policy: readonly Rule[], { tool, fileKinds = [], traits }: Subject): Verdict | null {
  const rules = traits ? narrowedTo(policy, traits) : policy;
  const onTool = rulesOn(rules, tool);
  const [denial] = [...onTool, ...fileKinds.flatMap((kind) => rulesOn(rules, subjectOf(kind)))]
    .filter((rule) => rule.effect === "deny" && !isConditional(rule))
    .sort(byStrictness);
  if (denial) return verdictOf(denial);
  const grants = (some: Rule[]): boolean => some.some(givesLeave);
  const hasLeave = (kind: FileAccess["kind"]): boolean =>
    grants(rulesOn(rules, subjectOf(kind))) || grants(kind === "read" ? rulesOn(rules, reader) : onTool);
  return (fileKinds.length > 0 ? fileKinds.every(hasLeave) : grants(onTool)) ? null : noMatch;
}
