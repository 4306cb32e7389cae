import {
  ban,
  type Effect,
  explain,
  isConditional,
  type Judgement,
  type Rule,
  type Subject,
  strictness,
} from "@roundtrip/harness";
import { type Approvers, answers, approversOf, judgementOf } from "./approvers";
import { fileKindsIn, rulesDeciding } from "./catalog";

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
}

/** Every verdict in it comes from the engine, which is shown the conditional rules one at a time, as if they matched. */
export function cellOf(policy: readonly Rule[], subject: Subject): Cell {
  const rules = rulesDeciding(policy, subject);
  const fileKinds = fileKindsIn(subject);
  const always = rules.filter((rule) => !isConditional(rule));
  const call = { tool: subject.tool, input: {}, files: fileKinds?.map((kind) => ({ kind, path: "." })) };
  const usual = outcomeOf(explain(always, call));
  if (ban(rules, { tool: subject.tool, fileKinds })) return { usual, exceptions: [] };

  const exceptions = rules.filter(isConditional).flatMap(({ when: _w, unless: _u, afterUntrusted: _a, ...rule }) => {
    const judgement = explain([...always, rule], call);
    const isMatch = judgement.matches.some((match) => match.rule === rule);
    // A move may need two conditional rules at once, one to read and one to write. Each is told as if the other held.
    const outcome = outcomeOf(isMatch ? judgementOf(judgement.matches) : judgement);
    return (isMatch && usual.rule === null) || differs(outcome, usual) ? [{ ...outcome, rule: rule.name }] : [];
  });
  return { usual, exceptions: exceptions.sort((a, b) => strictness[b.effect] - strictness[a.effect]) };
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
