import type { Effect } from "@roundtrip/harness/policy";
import type { ReactNode } from "react";
import { cn } from "@/ui/cn";
import { Notice } from "@/ui/notice";
import { EffectLabel } from "./effect-label";
import { RuleLink } from "./rule-link";
import type { Rule, RulesByName, Trial } from "./types";
import { describeWhen, listOf } from "./words";

function whyOf(match: Trial["rules"][number]["match"], rule: Rule | undefined): string {
  const when = rule && describeWhen(rule);
  if (match === "assumed") return `Counts as a match, as this cannot be evaluated: ${when}`;
  if (match === "unmet") return when ? `Does not match: ${when}` : "Does not match";
  return when ? `Matches: ${when}` : "Matches every call";
}

export function TrialReport({ trial, rules }: { trial: Trial; rules: RulesByName }): ReactNode {
  const { verdict, problem, obstacle, files, approvals, leftOut } = trial;
  return (
    <section aria-label="Verdict" aria-live="polite" className="flex flex-col gap-2.5 border-t pt-4 wrap-anywhere">
      {obstacle && <Notice tone="waiting">{obstacle}</Notice>}
      {problem && <Notice tone="wrong">The tool would refuse these arguments. {problem}</Notice>}
      {verdict && (
        <p className="flex flex-wrap items-center gap-x-3 text-text-2">
          <EffectLabel effect={verdict.effect} className="text-title [&_svg]:size-4.5" />
          {verdict.rule ? (
            <span>
              by <RuleLink name={verdict.rule.name} />. {verdict.reason}
            </span>
          ) : (
            "No rule allows it."
          )}
        </p>
      )}
      {leftOut.length > 0 && (
        <Notice tone="waiting">
          This leaves out rules that hold only for some agents. Choose an agent for the exact verdict.
        </Notice>
      )}
      {approvals.map(({ approvers, people }, round) => (
        <p key={approvers.join("\n")} className={cn(people.length === 0 && "text-wrong")}>
          {approvers.length === 0
            ? "They approve their own call."
            : `${round > 0 ? "Then one" : "One"} member of ${listOf(approvers, " or ")} must approve: ${listOf(people) || "nobody could"}.`}
        </p>
      ))}
      {files.length > 0 && (
        <p className="text-text-2">
          It would {listOf(files.map(({ kind, path }) => `${kind} ${path}`))}, judged in an empty workspace.
        </p>
      )}
      <ul aria-label="Rules on this call" className="divide-y rounded-lg border empty:hidden">
        {trial.rules.map(({ name, effect, match }) => (
          <RuleRow key={name} name={name} effect={effect} counts={match !== "unmet"}>
            {whyOf(match, rules.get(name))}
          </RuleRow>
        ))}
        {leftOut.map(({ name, effect, agents }) => (
          <RuleRow key={name} name={name} effect={effect} counts={false}>
            Left out: only for {listOf(agents)}
          </RuleRow>
        ))}
      </ul>
    </section>
  );
}

interface RuleRowProps {
  name: string;
  effect: Effect;
  /** It has a part in the verdict. */
  counts: boolean;
  children: ReactNode;
}

function RuleRow({ name, effect, counts, children }: RuleRowProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-x-3 px-3 py-1.5">
      <EffectLabel effect={effect} className={cn("w-14", !counts && "text-text-3")} />
      <RuleLink name={name} />
      <span className={cn("ml-auto", counts ? "text-text-2" : "text-text-3")}>{children}</span>
    </li>
  );
}
