import { Fragment, type ReactNode } from "react";
import { cn } from "@/ui/cn";
import type { Rule } from "./types";
import { describeApprovers, describeAudience, describeWhen } from "./words";

function partsOf(rule: Rule): Record<string, string | undefined> {
  const isAsk = rule.effect === "ask";
  return {
    Effect: rule.effect,
    Tool: rule.tool,
    When: describeWhen(rule, "whole") || "Always",
    For: describeAudience(rule, "whole"),
    Approvers: isAsk
      ? describeApprovers([rule.approvers]) + (rule.remember ? ", and the answer may be remembered" : "")
      : undefined,
    Reason: rule.reason,
  };
}

/** With `previous`, each part that differs also shows what it was. */
export function RuleSummary({
  rule,
  previous,
  className,
}: {
  rule: Rule;
  previous?: Rule | null;
  className?: string;
}): ReactNode {
  const before = previous ? partsOf(previous) : {};
  return (
    <dl className={cn("grid grid-cols-[4.5rem_1fr] gap-x-2 gap-y-0.5 wrap-anywhere", className)}>
      {Object.entries(partsOf(rule)).map(([label, text]) => {
        const was = before[label] === text ? undefined : before[label];
        return (
          (text || was) && (
            <Fragment key={label}>
              <dt className="text-text-3">{label}</dt>
              <dd className="text-text">
                {text} {was && <del className="ml-1 text-text-3">{was}</del>}
              </dd>
            </Fragment>
          )
        );
      })}
    </dl>
  );
}
