import { Fragment, type ReactNode } from "react";
import { formatCount } from "@/ui/format";
import { limits } from "./limits";
import { RuleLink } from "./rule-link";
import type { Cell, Column, RulesByName } from "./types";
import { describeApprovers, describeWhen } from "./words";

interface CellSentenceProps {
  tool: string;
  column: Column;
  cell: Cell;
  rules: RulesByName;
}

export function CellSentence({
  tool,
  column,
  cell: { usual, exceptions, guards, narrower, isRemembered },
  rules,
}: CellSentenceProps): ReactNode {
  const [shown, others] = [exceptions.slice(0, limits.namesShownMax), narrower.slice(0, limits.namesShownMax)];
  return (
    <span>
      <span className="mr-1 font-medium text-text">
        {column.name || "Someone in no group"} calling <code>{tool}</code>:
      </span>{" "}
      {!column.mayUseAgent && "This agent is not open to them. If it were: "}
      {usual.rule !== null && (
        <>
          <RuleLink name={usual.rule} /> {deedOf(usual)}.{" "}
        </>
      )}
      {shown.map((outcome) => {
        const rule = rules.get(outcome.rule);
        return (
          <Fragment key={outcome.rule}>
            {usual.rule === null ? "Where " : "But where "}
            <RuleLink name={outcome.rule} /> matches{rule && ` (${describeWhen(rule)})`}, {resultOf(outcome)}.{" "}
          </Fragment>
        );
      })}
      {exceptions.length > shown.length && `${formatCount(exceptions.length - shown.length, "more rule")} may match. `}
      {usual.rule === null &&
        (exceptions.length > 0 ? "Any other call is denied. " : "No rule allows it, so it is denied. ")}
      {guards.slice(0, limits.namesShownMax).map((guard) => {
        const rule = rules.get(guard.rule);
        return (
          <Fragment key={guard.rule}>
            Where <RuleLink name={guard.rule} /> matches{rule && ` (${describeWhen(rule)})`}, {resultOf(guard)}.{" "}
          </Fragment>
        );
      })}
      {isRemembered &&
        `Some of these calls are settled without asking, by an answer that is remembered for ${column.members === undefined ? "them" : "a member"}. Approvals lists such answers. `}
      {others.length > 0 && (
        <>
          It may differ for some {column.members === undefined ? "agents" : "agents or members"}: see{" "}
          {others.map((name, index) => (
            <Fragment key={name}>
              {index > 0 && ", "}
              <RuleLink name={name} />
            </Fragment>
          ))}
          {narrower.length > others.length && ` and ${narrower.length - others.length} more`}.
        </>
      )}
    </span>
  );
}

function deedOf(outcome: Cell["usual"]): string {
  return { allow: "allows it", ask: `asks, so ${resultOf(outcome)}`, deny: "denies it" }[outcome.effect];
}

function resultOf({ effect, approvers }: Cell["usual"]): string {
  if (effect !== "ask") return effect === "allow" ? "the call is allowed" : "the call is denied";
  return approvers.flat().length > 0 ? `${describeApprovers(approvers)} must approve` : "they approve their own call";
}
