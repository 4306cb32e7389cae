import {
  ban,
  type Effect,
  explain,
  isConditional,
  type Judgement,
  narrowedTo,
  type Rule,
  type Subject,
  strictness,
  type Tool,
  unconditional,
} from "@roundtrip/harness";
import { type Approvers, answers, approversOf, judgementOf } from "./approvers";
import { fileKindsIn, rulesDeciding } from "./catalog";
import { traitsOf } from "./traits";

export interface Outcome {
  effect: Effect;
  /** Null where no rule matches. */
  rule: string | null;
  approvers: Approvers[];
}

/** What one policy makes of all the calls of one tool. */
export interface Cell {
  /** For a call that meets no rule's conditions. */
  usual: Outcome;
  /** For a call that meets the conditions of each one's rule, the strictest first. Each differs from the usual. */
  exceptions: (Outcome & { rule: string })[];
  /** The asks that give no leave, and under their conditions come on top of any outcome above but a deny. */
  guards: (Outcome & { rule: string })[];
}

/** Every verdict in it comes from the engine, which is shown the conditional rules one at a time, as if they matched. */
export function cellOf(policy: readonly Rule[], subject: Subject & { inert?: Tool }): Cell {
  const rules = narrowedTo(rulesDeciding(policy, subject), traitsOf(subject));
  const fileKinds = fileKindsIn(subject);
  const always = rules.filter((rule) => !isConditional(rule));
  const call = { tool: subject.tool, input: {}, files: fileKinds?.map((kind) => ({ kind, path: "." })) };
  const usual = outcomeOf(explain(always, call));
  if (ban(rules, { tool: subject.tool, fileKinds })) return { usual, exceptions: [], guards: [] };

  const conditional = rules.filter(isConditional).map(unconditional);
  const exceptions = conditional.flatMap((rule) => {
    if (rule.onlyIfAllowed) return [];
    const judgement = explain([...always, rule], call);
    const isMatch = judgement.matches.some((match) => match.rule === rule);
    // A move may need two conditional rules at once, one to read and one to write. Each is told as if the other held.
    const outcome = outcomeOf(isMatch ? judgementOf(judgement.matches) : judgement);
    return (isMatch && usual.rule === null) || differs(outcome, usual) ? [{ ...outcome, rule: rule.name }] : [];
  });
  exceptions.sort((a, b) => strictness[b.effect] - strictness[a.effect]);
  const guards = conditional
    .filter(({ onlyIfAllowed, approvers = [] }) => onlyIfAllowed && [usual, ...exceptions].some(lacks(approvers)))
    .map(({ name, effect, approvers = [] }) => ({ rule: name, effect, approvers: [approvers] }));
  return { usual, exceptions, guards };
}

/** Whether an outcome lets a call run without the approval of these. */
function lacks(wanted: Approvers): (outcome: Outcome) => boolean {
  return ({ effect, approvers }) => effect !== "deny" && !approvers.some((asked) => answers(asked, wanted));
}

function outcomeOf(judgement: Judgement): Outcome {
  const { effect, rule } = judgement.verdict;
  return { effect, rule: rule?.name ?? null, approvers: approversOf(judgement) };
}

function differs(outcome: Outcome, usual: Outcome): boolean {
  const needsMore = (a: Outcome, b: Outcome): boolean =>
    a.approvers.some((wanted) => !b.approvers.some((asked) => answers(asked, wanted)));
  return outcome.effect !== usual.effect || needsMore(outcome, usual) || needsMore(usual, outcome);
}
