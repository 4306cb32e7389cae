"use client";

import { ChevronDown } from "lucide-react";
import { type ReactNode, useState } from "react";
import { TokenCost } from "@/features/connectors/token-cost";
import { Badge } from "@/ui/badge";
import { IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Select } from "@/ui/field";
import { Remark } from "@/ui/form-parts";
import { scrollsByKeyboard } from "@/ui/scrolls-by-keyboard";
import { type Behaviour, behaviourOf, behaviours, choiceFor } from "./behaviour";
import type { McpTool } from "./use-change";

export const schemaBox =
  "max-h-72 overflow-auto whitespace-pre-wrap rounded-md bg-subtle p-2.5 font-mono text-meta wrap-anywhere";

export function ToolRow({ tool, onChoose }: { tool: McpTool; onChoose(choice: McpTool["choice"]): void }): ReactNode {
  const { name, description, input, tokens, choice, state, problem } = tool;
  const [isOpen, setOpen] = useState(false);
  const isUsable = state === "accepted" && !problem;
  return (
    <li aria-label={name} className="flex flex-col gap-1 py-2 pr-1.5 pl-3">
      <div className="flex items-center gap-2">
        <label className={cn("flex min-w-0 flex-1 items-center gap-2.5", isUsable ? "cursor-pointer" : "text-text-3")}>
          <input
            type="checkbox"
            className="size-3.5 shrink-0"
            disabled={!isUsable}
            checked={isUsable && choice !== null}
            onChange={({ target }) => onChoose(target.checked ? choiceFor(tool, "action") : null)}
          />
          <span className="font-medium font-mono wrap-anywhere">{name}</span>
        </label>
        {state === "missing" && <Badge>No longer offered</Badge>}
        {isUsable && <TokenCost tokens={tokens} isTight />}
        <IconButton label={`Definition of ${name}`} aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronDown className={cn(isOpen && "rotate-180")} />
        </IconButton>
      </div>
      <div className="flex flex-col gap-2 pr-1.5 pl-6">
        <p className={cn("text-text-2 wrap-anywhere", isOpen ? "whitespace-pre-wrap" : "line-clamp-2")}>
          {description || "No description."}
        </p>
        {isOpen && (
          <pre ref={scrollsByKeyboard} className={schemaBox}>
            {JSON.stringify(input, null, 2)}
          </pre>
        )}
        <Remark problem={problem && `No model can be given it. ${problem}`} />
        {isUsable && choice && (
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1 pb-1">
            <Select
              aria-label={`What ${name} does`}
              className="w-48"
              value={behaviourOf(choice)}
              onChange={({ target }) => onChoose(choiceFor(tool, target.value as Behaviour))}
            >
              {Object.entries(behaviours).map(([behaviour, { label }]) => (
                <option key={behaviour} value={behaviour}>
                  {label}
                </option>
              ))}
            </Select>
            <span className="text-meta text-text-3">The server says: {hintsInWords(tool)}</span>
          </div>
        )}
      </div>
    </li>
  );
}

export function hintsInWords({ hints: { readOnly, idempotent, destructive } }: Pick<McpTool, "hints">): string {
  if (readOnly) return "only reads";
  return `acts${destructive ? ", may destroy data" : ""}${idempotent ? ", safe to repeat" : ""}`;
}
