import {
  type Effect,
  explain,
  type Facts,
  harnessLimits,
  isConditional,
  isFileRule,
  type Judgement,
  meets,
  type Rule,
  strictness,
} from "@roundtrip/harness";
import { type Approvers, answers, approversOf, judgementOf } from "./approvers";

/** One person's rules on one tool. */
export interface Policies {
  /** Those that stay as they are. */
  kept: Rule[];
  /** The edited rule as it is today, and its draft. Each is there only if it is for this person and tool. */
  replaced: Rule[];
  drafted: Rule[];
}

export interface Treatment {
  effect: Effect;
  approvers: Approvers[];
}

export interface Comparison {
  before: Treatment;
  after: Treatment;
  isChanged: boolean;
  /** It gets a laxer verdict, or can do without an approval that it needs today. */
  isEasier: boolean;
  /** The record lacks something that one of the rules would look at. */
  isInexact: boolean;
}

export function compare(policies: Policies, facts: Facts): Comparison {
  const { kept, replaced, drafted } = policies;
  const [today, draft] = judgeBoth(policies, facts);
  const [before, after] = [treatmentOf(today), treatmentOf(draft)];
  const isEasier = eases(before, after) || (before.effect === "ask" && isRemembered(draft) && !isRemembered(today));
  const isInexact = facts.abridged === true && [...kept, ...replaced, ...drafted].some((rule) => lacks(facts, rule));
  return { before, after, isEasier, isChanged: isEasier || eases(after, before), isInexact };
}

/** Without files, rules match independently of each other, so one pass serves both policies. */
function judgeBoth({ kept, replaced, drafted }: Policies, facts: Facts): [Judgement, Judgement] {
  if (facts.files) return [explain(kept.concat(replaced), facts), explain(kept.concat(drafted), facts)];
  const { matches } = explain(kept.concat(replaced, drafted), facts);
  const without = (absent: Rule[]): Judgement => judgementOf(matches.filter(({ rule }) => !absent.includes(rule)));
  return [without(drafted), without(replaced)];
}

function treatmentOf(judgement: Judgement): Treatment {
  return { effect: judgement.verdict.effect, approvers: approversOf(judgement) };
}

function eases(from: Treatment, to: Treatment): boolean {
  if (from.effect !== to.effect) return strictness[to.effect] < strictness[from.effect];
  return from.approvers.some((wanted) => !to.approvers.some((asked) => answers(asked, wanted)));
}

function isRemembered({ verdict, matches }: Judgement): boolean {
  return verdict.effect === "ask" && matches.every(({ rule }) => rule.effect !== "ask" || rule.remember);
}

function lacks({ input, files = [] }: Facts, rule: Rule): boolean {
  if (isFileRule(rule)) return isConditional(rule) && files.length >= harnessLimits.factFilesMax;
  return [rule.when, rule.unless].some((conditions) => conditions && meets(input, conditions) === null);
}
