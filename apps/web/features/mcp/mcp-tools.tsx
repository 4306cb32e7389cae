"use client";

import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Input } from "@/ui/field";
import { Section } from "@/ui/form-parts";
import { formatCount, formatTokens } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { useTRPCClient } from "@/ui/trpc";
import { choiceFor, suggestionFor } from "./behaviour";
import { ToolRow } from "./tool-row";
import { type McpConnector, type McpTool, useChange } from "./use-change";

type Choices = Map<string, McpTool["choice"]>;

/** A longer list gets a filter. */
const toolsAtAGlanceMax = 12;

export function McpTools({ connector }: { connector: McpConnector }): ReactNode {
  const [tools, choose] = useChoices(connector);
  const [filter, setFilter] = useState("");
  const words = filter.toLowerCase().split(/\s+/);
  const shown = tools.filter(({ name, description }) =>
    words.every((word) => `${name} ${description}`.toLowerCase().includes(word)),
  );
  const isUsable = ({ state, problem }: McpTool): boolean => state === "accepted" && !problem;
  const on = tools.filter((tool) => isUsable(tool) && tool.choice);
  const usable = shown.filter(isUsable);
  const off = usable.filter(({ choice }) => !choice);
  const suggested = usable.flatMap((tool) => {
    const behaviour = suggestionFor(tool);
    return behaviour ? choiceFor(tool, behaviour) : [];
  });
  const switchAll = (): void =>
    choose(
      new Map(
        off.length > 0
          ? off.map((tool) => [tool.name, choiceFor(tool, "action")])
          : usable.map(({ name }) => [name, null]),
      ),
    );
  if (tools.length === 0 && connector.tools.length > 0) return null;
  const tokens = on.reduce((sum, tool) => sum + tool.tokens, 0);

  return (
    <Section
      title="Tools"
      hint={`${on.length} of ${tools.length} on${on.length > 0 ? `, which adds about ${formatTokens(tokens)} tokens to every request` : ""}.`}
      action={
        usable.length > 1 && (
          <Button onClick={switchAll}>
            Switch {filter.trim() ? "these" : "all"} {off.length > 0 ? "on" : "off"}
          </Button>
        )
      }
    >
      {tools.length > toolsAtAGlanceMax && (
        <Input
          type="search"
          aria-label="Filter the tools"
          placeholder="Filter"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
      )}
      {suggested.length > 1 && (
        <Notice
          action={
            <Button size="sm" onClick={() => choose(new Map(suggested.map((choice) => [choice.name, choice])))}>
              Take its word
            </Button>
          }
        >
          The server says that {formatCount(suggested.length, "tool")} only read or are safe to repeat. They count as
          actions until you agree.
        </Notice>
      )}
      {shown.length === 0 ? (
        <p className="text-text-3">{tools.length === 0 ? "The server offers none." : "No tool matches."}</p>
      ) : (
        <ul className="divide-y rounded-md border">
          {shown.map((tool) => (
            <ToolRow key={tool.name} tool={tool} onChoose={(choice) => choose(new Map([[tool.name, choice]]))} />
          ))}
        </ul>
      )}
    </Section>
  );
}

/** The tools that need no review, with each choice shown from the moment that it is made. */
function useChoices({ name, tools }: McpConnector): [McpTool[], (choices: Choices) => void] {
  const client = useTRPCClient();
  const [unsaved, setUnsaved] = useState<Choices[]>([]);
  const change = useChange((choices: Choices) => {
    const off = [...choices].flatMap(([tool, choice]) => (choice ? [] : tool));
    return client.mcp.switch.mutate({ name, on: [...choices.values()].filter((choice) => choice !== null), off });
  });
  async function choose(choices: Choices): Promise<void> {
    setUnsaved((earlier) => [...earlier, choices]);
    await change.mutateAsync(choices).catch((error: unknown) => toast.error(messageOf(error)));
    setUnsaved((earlier) => earlier.filter((each) => each !== choices));
  }
  const latest: Choices = new Map(unsaved.flatMap((choices) => [...choices]));
  const settled = tools.filter(({ state }) => state === "accepted" || state === "missing");
  return [
    settled.map((tool) => (latest.has(tool.name) ? { ...tool, choice: latest.get(tool.name) ?? null } : tool)),
    choose,
  ];
}
