"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import type { RuleChoice } from "@/features/connectors/connector-values";
import { RuleRow } from "@/features/connectors/rule-row";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Remark, Section } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { useTRPCClient } from "@/ui/trpc";
import { type McpTool, useChange } from "./use-change";

/** The rules on each tool that is on. What is proposed follows what the admin, and not the server, says that it does. */
export function McpRules({ connector, tools }: { connector: string; tools: McpTool[] }): ReactNode {
  const client = useTRPCClient();
  const [picked, setPicked] = useState(new Map<string, RuleChoice>());
  const proposedFor = ({ choice }: McpTool): RuleChoice => (choice?.readOnly ? "allow" : "ask");
  const chosenFor = (tool: McpTool): RuleChoice => picked.get(tool.name) ?? proposedFor(tool);
  const rules = tools.flatMap((tool) => {
    const effect = chosenFor(tool);
    return tool.isDecided || effect === "none" ? [] : { tool: tool.name, effect };
  });
  const add = useChange(() => client.mcp.addRules.mutate({ name: connector, rules }));
  const counted = formatCount(rules.length, "rule");
  if (tools.length === 0) return null;
  return (
    <Section
      title="Rules"
      hint="A call with no rule is denied. Adding these changes no other."
      action={
        rules.length > 0 && (
          <Button
            variant="primary"
            loading={add.isPending}
            onClick={() => add.mutate(undefined, { onSuccess: () => toast.success(`Added ${counted}`) })}
          >
            Add {counted}
          </Button>
        )
      }
    >
      {add.error && <Remark problem={messageOf(add.error)} />}
      <ul className="divide-y rounded-md border">
        {tools.map((tool) => (
          <RuleRow
            key={tool.name}
            ruleName={`${connector}.${tool.name}`}
            existing={tool}
            proposed={proposedFor(tool)}
            chosen={chosenFor(tool)}
            onChoose={(choice) => setPicked(new Map(picked).set(tool.name, choice))}
          />
        ))}
      </ul>
    </Section>
  );
}
