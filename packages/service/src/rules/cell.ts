import {
  ban,
  type Effect,
  explain,
  isConditional,
  isFileRule,
  type Judgement,
  type Rule,
  type Subject,
  strictness,
} from "@roundtrip/harness";
import { type Approvers, answers, approversOf } from "./approvers";
import { rulesDeciding } from "./catalog";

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
  const rules = rulesDeciding(policy, subject).map((rule): Rule => {
    const isLeaveToRead = subject.tool === "files:read" && !isFileRule(rule);
    return isLeaveToRead ? { ...rule, tool: subject.tool, effect: "allow" } : rule;
  });
  const always = rules.filter((rule) => !isConditional(rule));
  const call = { tool: subject.tool, input: {}, files: subject.fileKinds?.map((kind) => ({ kind, path: "." })) };
  const judgement = explain(always, call);
  const usual = outcomeOf(judgement);
  if (ban(rules, subject)) return { usual, exceptions: [] };

  // A move may need two conditional rules at once. This stands for the other one.
  const cover: Rule = { name: "", version: 0, tool: subject.fileKinds ? "files:*" : subject.tool, effect: "allow" };
  const standing = [cover, ...judgement.matches.map(({ rule }) => rule)];
  const exceptions = rules
    .filter(isConditional)
    .map(({ when: _when, unless: _unless, afterUntrusted: _after, ...rule }) => ({
      ...outcomeOf(explain([...standing, rule], call)),
      rule: rule.name,
    }))
    .filter((outcome) => differs(outcome, usual))
    .sort((a, b) => strictness[b.effect] - strictness[a.effect]);
  return { usual, exceptions };
}

function outcomeOf(judgement: Judgement): Outcome {
  const { effect, rule } = judgement.verdict;
  return { effect, rule: rule?.name ?? null, approvers: approversOf(judgement) };
}

function differs({ effect, approvers }: Outcome, usual: Outcome): boolean {
  if (usual.rule === null || effect !== usual.effect) return true;
  return approvers.some((wanted) => !usual.approvers.some((asked) => answers(asked, wanted)));
}
