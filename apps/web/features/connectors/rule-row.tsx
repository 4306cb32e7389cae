"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Select } from "@/ui/field";
import { Remark } from "@/ui/form-parts";
import { rulePath } from "@/ui/paths";
import { RuleChoice } from "./connector-values";
import type { ToolRules } from "./use-review";

const choiceLabels: Record<RuleChoice, string> = {
  allow: "Allow everyone",
  ask: "Ask each time",
  none: "No rule: denied",
};

const effects: Record<ToolRules["rules"][number]["effect"], { label: string; tone: Tone }> = {
  allow: { label: "Allow", tone: "neutral" },
  ask: { label: "Ask", tone: "waiting" },
  deny: { label: "Deny", tone: "wrong" },
};

interface RuleRowProps {
  ruleName: string;
  existing: ToolRules | undefined;
  proposed: RuleChoice;
  chosen: RuleChoice;
  onChoose(choice: RuleChoice): void;
  warning?: string;
}

/** The rules that cover one tool and, if none of them decides, the one to add. */
export function RuleRow({ ruleName, existing, proposed, chosen, onChoose, warning }: RuleRowProps): ReactNode {
  return (
    <li className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5">
      <span className="mr-auto font-mono wrap-anywhere">{ruleName}</span>
      {existing && existing.rules.length > 0 && <ExistingRules rules={existing.rules} />}
      {!existing?.isDecided && (
        <Select
          aria-label={`Rule for ${ruleName}`}
          className="w-full sm:w-80"
          value={chosen}
          onChange={({ target }) => onChoose(RuleChoice.parse(target.value))}
        >
          {RuleChoice.options.map((choice) => (
            <option key={choice} value={choice}>
              {choiceLabels[choice]}
              {choice === proposed && " (proposed)"}
            </option>
          ))}
        </Select>
      )}
      <Remark warning={warning} />
    </li>
  );
}

function ExistingRules({ rules }: Pick<ToolRules, "rules">): ReactNode {
  return (
    <ul className="flex w-full min-w-0 flex-col gap-1 py-1 sm:w-80">
      {rules.map(({ name, effect, groups, users, isPartial }) => (
        <li key={name} className="flex items-baseline gap-2 wrap-anywhere">
          <Badge tone={effects[effect].tone}>{effects[effect].label}</Badge>
          <span className="text-text-2">
            {[...groups, ...users].join(", ") || "everyone"}
            {isPartial && ", in some cases"}
          </span>
          <Link href={rulePath(name)} prefetch={false} className="ml-auto text-meta text-text-3 hover:underline">
            {name}
          </Link>
        </li>
      ))}
    </ul>
  );
}
