"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/ui/badge";
import { Button } from "@/ui/button";
import { Select } from "@/ui/field";
import { Remark, Section } from "@/ui/form-parts";
import { rulePath } from "@/ui/paths";
import { type Connector, chosenRule, proposedRule, RuleChoice, replaceRow, type ToolValues } from "./connector-values";
import type { ToolRules } from "./use-review";

interface RuleFieldsProps {
  connector: string;
  tools: ToolValues[];
  storedTools: Connector["tools"];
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
                  className="w-full sm:w-80"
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
              {isNewlyUnasked(tool, storedTools, existing) && (
                <Remark warning="A rule that was there before will let this action run without asking." />
              )}
            </li>
          );
        })}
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
