"use client";

import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Section } from "@/ui/form-parts";
import { type Connector, chosenRule, proposedRule, replaceRow, type ToolValues } from "./connector-values";
import { RuleRow } from "./rule-row";
import type { ToolRules } from "./use-review";

interface RuleFieldsProps {
  connector: string;
  tools: ToolValues[];
  storedTools: Connector["tools"];
  rulesOf(tool: ToolValues): ToolRules | undefined;
  onChange(tools: ToolValues[]): void;
}

/** The rules that cover each tool, and for a tool that has none, the one that saving will add. */
export function RuleFields({ connector, tools, storedTools, rulesOf, onChange }: RuleFieldsProps): ReactNode {
  const named = tools.filter(({ name }) => name.trim());
  if (named.length === 0) return null;
  const isUnruled = (tool: ToolValues): boolean => tool.rule === "none" && rulesOf(tool)?.isDecided === false;
  const accept = (): void => onChange(tools.map((tool) => (isUnruled(tool) ? { ...tool, rule: "proposed" } : tool)));
  return (
    <Section
      title="Rules"
      hint="A call with no rule is denied. Saving adds the rules chosen here, and changes no other."
      action={named.some(isUnruled) && <Button onClick={accept}>Accept proposals</Button>}
    >
      <ul className="divide-y rounded-md border">
        {named.map((tool) => (
          <RuleRow
            key={tool.id}
            ruleName={`${connector.trim() || "…"}.${tool.name.trim()}`}
            existing={rulesOf(tool)}
            proposed={proposedRule(tool)}
            chosen={chosenRule(tool)}
            onChoose={(rule) => onChange(replaceRow(tools, tool.id, { rule }))}
            warning={
              isNewlyUnasked(tool, storedTools, rulesOf(tool))
                ? "A rule that was there before will let this action run without asking."
                : undefined
            }
          />
        ))}
      </ul>
    </Section>
  );
}

/** A rule that was meant for a read, or for other tools, also covers an action that takes up the name. */
function isNewlyUnasked(tool: ToolValues, storedTools: Connector["tools"], existing: ToolRules | undefined): boolean {
  const wasAction = storedTools.some(({ name, method }) => name === tool.name.trim() && method !== "GET");
  const rules = existing?.rules ?? [];
  const isHeld = rules.some(
    ({ effect, groups, users, isPartial }) => effect !== "allow" && groups.length + users.length === 0 && !isPartial,
  );
  return tool.method !== "GET" && !wasAction && !isHeld && rules.some(({ effect }) => effect === "allow");
}
