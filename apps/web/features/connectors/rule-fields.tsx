"use client";

import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { chosenRule, proposedRule, RuleChoice, replaceRow, type ToolValues } from "./connector-values";
import { Section } from "./form-parts";
import type { ToolRules } from "./use-review";

interface RuleFieldsProps {
  connector: string;
  tools: ToolValues[];
  rulesOf(tool: ToolValues): ToolRules | undefined;
  onChange(tools: ToolValues[]): void;
}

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

/** The rules that cover each tool, and for a tool that has none, the one that saving will add. */
export function RuleFields({ connector, tools, rulesOf, onChange }: RuleFieldsProps): ReactNode {
  const named = tools.filter(({ name }) => name.trim());
  if (named.length === 0) return null;
  const isUnruled = (tool: ToolValues): boolean => tool.rule === "none" && rulesOf(tool)?.isDecided === false;
  const accept = (): void => onChange(tools.map((tool) => (isUnruled(tool) ? { ...tool, rule: "proposed" } : tool)));
  return (
    <Section
      title="Rules"
      hint="A call that no rule covers is denied. Saving adds the rules chosen here, and never changes one that exists."
      action={named.some(isUnruled) && <Button onClick={accept}>Use the proposed</Button>}
    >
      <ul className="divide-y rounded-md border">
        {named.map((tool) => {
          const ruleName = `${connector.trim() || "…"}.${tool.name.trim()}`;
          const existing = rulesOf(tool);
          return (
            <li key={tool.id} className="flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 px-3 py-1.5">
              <span className="mr-auto font-mono wrap-anywhere">{ruleName}</span>
              {existing && existing.rules.length > 0 && <ExistingRules rules={existing.rules} />}
              {!existing?.isDecided && (
                <Select
                  aria-label={`Rule for ${ruleName}`}
                  className="w-56 max-sm:w-full"
                  value={chosenRule(tool)}
                  onChange={({ target }) =>
                    onChange(replaceRow(tools, tool.id, { rule: RuleChoice.parse(target.value) }))
                  }
                >
                  {RuleChoice.options.map((choice) => (
                    <option key={choice} value={choice}>
                      {choiceLabels[choice]}
                      {choice === proposedRule(tool) && " (proposed)"}
                    </option>
                  ))}
                </Select>
              )}
            </li>
          );
        })}
      </ul>
    </Section>
  );
}

function ExistingRules({ rules }: Pick<ToolRules, "rules">): ReactNode {
  return (
    <ul className="flex min-w-0 flex-col gap-1 py-1">
      {rules.map(({ name, effect, groups, users }) => (
        <li key={name} className="flex items-baseline gap-2 wrap-anywhere sm:justify-end">
          <span className="text-meta text-text-3 max-sm:order-last">{name}</span>
          <Badge tone={effects[effect].tone}>{effects[effect].label}</Badge>
          <span className="text-text-2">{[...groups, ...users].join(", ") || "everyone"}</span>
        </li>
      ))}
    </ul>
  );
}
