import type { Facts, FileAccess, Verdict } from "../journal/events";
import { matchesGlob } from "./glob";
import { compile } from "./matchers";
import { type Effect, type FileSubject, isConditional, isFileRule, type Rule } from "./rule";
import { not, type Truth } from "./truth";
import { AnyPathIn, Arguments } from "./values";

export interface Match {
  rule: Rule;
  /** False if a condition could not be evaluated, and the rule counts only because it restricts. */
  certain: boolean;
}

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
}

const reader = "read_file";

export const strictness: Readonly<Record<Effect, number>> = { allow: 0, ask: 1, deny: 2 };

/** Among the rules that match, deny beats ask beats allow. No match is a deny. Their order never matters. */
export function judge(rules: readonly Rule[], facts: Facts): Verdict {
  return explain(rules, facts).verdict;
}

/**
 * Each file that a call touches needs leave from a file rule, or from a rule on the tool. But only a rule on `read_file`
 * stands in for leave to read: otherwise leave to move a file would be a way to read it.
 */
export function explain(rules: readonly Rule[], facts: Facts): Judgement {
  const onTool = matchesOf(rulesOn(rules, facts.tool), facts.input, facts);
  // Picked out once, as a move of a folder touches thousands of files.
  const fileRules = facts.files ? rules.filter(bearsOnFiles) : [];
  const onFiles = (facts.files ?? []).map((access) => matchesOn(fileRules, access, facts));
  const hasLeave = ({ kind, path }: FileAccess, index: number): boolean =>
    Boolean(onFiles[index]?.length) ||
    (kind === "read" && facts.tool !== reader ? readerGrants(fileRules, path, facts) : onTool).length > 0;
  const isCovered = facts.files?.every(hasLeave) ?? true;

  const distinct = new Map(onFiles.flat().map((match) => [match.rule, match]));
  const matches = [...onTool, ...distinct.values()].sort((a, b) => byStrictness(a.rule, b.rule));
  const winner = matches[0]?.rule;
  return { verdict: winner && (isCovered || winner.effect === "deny") ? verdictOf(winner) : noMatch, matches };
}

export const noMatch: Verdict = { effect: "deny", rule: null };

export function verdictOf({ name, version, effect, reason }: Rule): Verdict {
  return { effect, rule: { name, version }, reason };
}

/** The verdict that every call of the tool gets if all of them are denied, and otherwise null. */
export function ban(rules: readonly Rule[], { tool, fileKinds = [] }: Subject): Verdict | null {
  const onTool = rulesOn(rules, tool);
  const [denial] = [...onTool, ...fileKinds.flatMap((kind) => rulesOn(rules, subjectOf(kind)))]
    .filter((rule) => rule.effect === "deny" && !isConditional(rule))
    .sort(byStrictness);
  if (denial) return verdictOf(denial);
  const grants = (some: Rule[]): boolean => some.some(({ effect }) => effect !== "deny");
  const hasLeave = (kind: FileAccess["kind"]): boolean =>
    grants(rulesOn(rules, subjectOf(kind))) || grants(kind === "read" ? rulesOn(rules, reader) : onTool);
  return (fileKinds.length > 0 ? fileKinds.every(hasLeave) : grants(onTool)) ? null : noMatch;
}

/**
 * Whether the person may read this file, wherever it shows up. A rule that holds back one tool does not hide files, but
 * one that allows `read_file` counts as leave to read.
 */
export function judgeReading(rules: readonly Rule[], path: string, isTainted = false): Verdict {
  const untrusted = isTainted || undefined;
  const onTool = readerGrants(rules, path, { untrusted }).map(({ rule }): Rule => ({ ...rule, effect: "allow" }));
  const onFile = matchesOn(rules, { kind: "read", path }, { untrusted }).map(({ rule }) => rule);
  const [winner] = [...onTool, ...onFile].sort(byStrictness);
  return winner ? verdictOf(winner) : noMatch;
}

/** The rules that name a tool, or one of the file subjects. A pattern such as `*` names tools only. */
export function rulesOn<Some extends Pick<Rule, "tool">>(rules: readonly Some[], subject: string): Some[] {
  const isOfFiles = isFileRule({ tool: subject });
  return rules.filter((rule) => matchesGlob(rule.tool, subject) && isFileRule(rule) === isOfFiles);
}

export function bearsOnFiles(rule: Rule): boolean {
  return isFileRule(rule) || matchesGlob(rule.tool, reader);
}

export function subjectOf(kind: FileAccess["kind"]): FileSubject {
  return kind === "write" ? "files:write" : "files:read";
}

type Circumstances = Pick<Facts, "untrusted">;

/** What cannot be evaluated counts as a match for the rules that restrict, unless `lenient` turns that round. */
function matchesOf(
  rules: readonly Rule[],
  input: Facts["input"],
  { untrusted }: Circumstances,
  lenient = false,
): Match[] {
  const given = new Arguments(input);
  const matches: Match[] = [];
  for (const rule of rules) {
    const truth = holds(rule, given, untrusted === true);
    if (truth ?? (rule.effect === "allow") === lenient) matches.push({ rule, certain: truth === true || lenient });
  }
  return matches;
}

function readerGrants(rules: readonly Rule[], path: string, circumstances: Circumstances): Match[] {
  const granting = rulesOn(rules, reader).filter(({ effect }) => effect !== "deny");
  return matchesOf(granting, { path }, circumstances);
}

function matchesOn(rules: readonly Rule[], { kind, path }: FileAccess, circumstances: Circumstances): Match[] {
  const named = rulesOn(rules, subjectOf(kind));
  if (kind !== "list") return matchesOf(named, { path }, circumstances);
  // A rule on part of a folder must not hold up a look at the rest. Each file is judged again as the tool comes to it.
  return matchesOf(named, { path: new AnyPathIn(path) }, circumstances, true);
}

function holds({ when, unless, afterUntrusted }: Rule, given: Arguments, isTainted: boolean): Truth {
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
function byStrictness(a: Rule, b: Rule): number {
  return rankOf(b) - rankOf(a) || (a.name < b.name ? -1 : 1);
}

/** Of two asks, the one that leaves the person less say is the stricter. */
function rankOf({ effect, approvers, remember }: Rule): number {
  if (effect !== "ask") return effect === "deny" ? 5 : 0;
  return 1 + (approvers?.length ? 2 : 0) + (remember ? 0 : 1);
}
