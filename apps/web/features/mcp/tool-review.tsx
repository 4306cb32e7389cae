"use client";

import type { ReactNode } from "react";
import { TokenCost } from "@/features/connectors/token-cost";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Remark, Section } from "@/ui/form-parts";
import { Notice } from "@/ui/notice";
import { useTRPCClient } from "@/ui/trpc";
import { WordDiff } from "@/ui/word-diff";
import { hintsInWords, schemaBox } from "./tool-row";
import { type McpConnector, type McpTool, useChange } from "./use-change";

export function ToolReview({ connector: { name, version, tools } }: { connector: McpConnector }): ReactNode {
  const client = useTRPCClient();
  const accept = useChange((names: string[]) => client.mcp.accept.mutate({ name, version, tools: names }));
  const waiting = tools.filter(({ state }) => state === "new" || state === "changed");
  if (waiting.length === 0) return null;
  return (
    <Section
      title="Waiting for review"
      hint="The server has added or changed these, so no agent has them. A model reads every word as an instruction."
      action={
        waiting.length > 1 && (
          <Button disabled={accept.isPending} onClick={() => accept.mutate(waiting.map((tool) => tool.name))}>
            Accept all
          </Button>
        )
      }
    >
      {accept.error && <Notice tone="wrong">{messageOf(accept.error)}</Notice>}
      <ul className="divide-y rounded-md border border-waiting">
        {waiting.map((tool) => (
          <li key={tool.name} aria-label={tool.name} className="flex flex-col gap-2 px-3 py-2.5">
            <div className="flex items-center gap-2">
              <span className="font-medium font-mono wrap-anywhere">{tool.name}</span>
              <Badge tone="waiting">{tool.before ? "Changed" : "New"}</Badge>
              <span className="ml-auto">{!tool.problem && <TokenCost tokens={tool.tokens} isTight />}</span>
              <Button
                size="sm"
                aria-label={`Accept ${tool.name}`}
                disabled={accept.isPending}
                onClick={() => accept.mutate([tool.name])}
              >
                Accept
              </Button>
            </div>
            <Definition tool={tool} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Definition({ tool }: { tool: McpTool }): ReactNode {
  const before = tool.before ?? tool;
  const schemasOf = ({ input, output }: typeof before): string =>
    JSON.stringify(output ? { input, output } : input, null, 2);
  const [was, is] = [schemasOf(before), schemasOf(tool)];
  return (
    <>
      <p className="whitespace-pre-wrap text-text-2 wrap-anywhere">
        <WordDiff before={before.description} after={tool.description} />
      </p>
      {(!tool.before || was !== is) && (
        <pre className={schemaBox}>
          <WordDiff before={was} after={is} />
        </pre>
      )}
      <p className="text-meta text-text-3">
        The server says: <WordDiff before={hintsInWords(before)} after={hintsInWords(tool)} />.{" "}
        {tool.choice
          ? `Once accepted it is on${tool.choice.readOnly ? ", as a tool that only reads" : ""}.`
          : "Once accepted it can be switched on."}
      </p>
      <Remark problem={tool.problem && `No model can be given it. ${tool.problem}`} />
    </>
  );
}
