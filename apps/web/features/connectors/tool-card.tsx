"use client";

import { tokensOfTool } from "@roundtrip/tools/browser";
import { ChevronRight, CircleAlert, Play, Trash2, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Field, Input, Select, Textarea } from "@/ui/field";
import { Checkbox, CodeInput, Remark } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { Method, type ToolValues, toToolEntry } from "./connector-values";
import { ParameterFields } from "./parameter-fields";
import { followPath, inputProblem } from "./parameters";
import { PlacementFields } from "./placement-fields";
import { TokenCost } from "./token-cost";
import { type Review, useToolReview } from "./use-review";

interface ToolCardProps {
  tool: ToolValues;
  /** A save was attempted, so blank fields are problems too. */
  isStrict: boolean;
  /** Null removes it. */
  onChange(change: Partial<ToolValues> | null): void;
  onTry(): void;
}

export function ToolCard({ tool, isStrict, onChange, onTry }: ToolCardProps): ReactNode {
  const [isOpen, setOpen] = useState(tool.name === "");
  const review = useToolReview(tool, isStrict);
  const problems = review.problems.length + (inputProblem(tool.input) ? 1 : 0);
  const warnings = tool.name ? review.warnings.length : 0;
  const title = tool.name || "New tool";
  return (
    <fieldset aria-label={`Tool ${title}`} className="min-w-0 rounded-md border">
      <div className={cn("flex items-center gap-2 pr-2", isOpen && "rounded-t-md border-b bg-subtle")}>
        <button
          type="button"
          aria-expanded={isOpen}
          className="flex h-11 min-w-0 flex-1 items-center gap-2 rounded-md pl-2.5 text-left -outline-offset-2"
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight aria-hidden className={cn("size-3.5 shrink-0 text-text-3", isOpen && "rotate-90")} />
          <Badge className="w-14 justify-center font-mono">{tool.method}</Badge>
          <span className={cn("truncate font-medium", tool.name && "font-mono")}>{title}</span>
          <span className="min-w-0 flex-1 truncate font-mono text-meta text-text-3 max-sm:invisible">{tool.path}</span>
          <Findings problems={problems} warnings={warnings} />
          {tool.name && <TokenCost isTight tokens={tokensOfTool(toToolEntry(tool))} />}
        </button>
        <Button aria-label={`Try ${title}`} disabled={!tool.name || !tool.path || problems > 0} onClick={onTry}>
          <Play />
          Try
        </Button>
      </div>
      {isOpen && <ToolFields tool={tool} review={review} onChange={onChange} />}
    </fieldset>
  );
}

function Findings({ problems, warnings }: { problems: number; warnings: number }): ReactNode {
  if (problems + warnings === 0) return null;
  const [count, ...words] = (problems ? formatCount(problems, "problem") : formatCount(warnings, "warning")).split(" ");
  return (
    <Badge tone={problems ? "wrong" : "waiting"}>
      {problems ? <CircleAlert aria-hidden /> : <TriangleAlert aria-hidden />}
      {count} <span className="max-sm:sr-only">{words}</span>
    </Badge>
  );
}

function ToolFields({
  tool,
  review,
  onChange,
}: Pick<ToolCardProps, "tool" | "onChange"> & { review: Review }): ReactNode {
  const warningAt = (field: string): string | undefined => (tool.name ? review.warningAt(field) : undefined);
  return (
    <div className="flex flex-col gap-4 p-3">
      <div className="grid grid-cols-[6.5rem_1fr] gap-x-2 gap-y-4 sm:grid-cols-[11rem_6.5rem_1fr]">
        <Field label="Tool name" className="max-sm:col-span-2" error={review.problemAt("name")}>
          <CodeInput
            autoFocus={tool.name === ""}
            placeholder="get_order"
            value={tool.name}
            onChange={(event) => onChange({ name: event.target.value })}
          />
        </Field>
        <Field label="Method">
          <Select value={tool.method} onChange={(event) => onChange({ method: Method.parse(event.target.value) })}>
            {Method.options.map((method) => (
              <option key={method}>{method}</option>
            ))}
          </Select>
        </Field>
        <Field
          label="Path"
          error={review.problemAt("path")}
          hint={warningAt("path") && <Remark warning={warningAt("path")} />}
        >
          <CodeInput
            placeholder="/orders/{order_id}"
            value={tool.path}
            onChange={({ target }) =>
              onChange({ path: target.value, input: followPath(tool.input, tool.path, target.value) })
            }
          />
        </Field>
      </div>
      <Field
        label="Description"
        error={review.problemAt("description")}
        hint={
          warningAt("description") ? (
            <Remark warning={warningAt("description")} />
          ) : (
            "Tells the model what the tool does, and when to use it."
          )
        }
      >
        <Textarea
          rows={2}
          className="field-sizing-content max-h-60 min-h-14"
          value={tool.description}
          onChange={(event) => onChange({ description: event.target.value })}
        />
      </Field>
      <ParameterFields tool={tool} review={review} onChange={(input) => onChange({ input })} />
      <PlacementFields tool={tool} review={review} onChange={onChange} />
      <div className="flex flex-col gap-4 border-t pt-3">
        {tool.method !== "GET" && (
          <Checkbox
            label="Safe to send again"
            hint="Only if the system acts once for each Idempotency-Key. Otherwise a call that gets no answer is never repeated without a person's approval."
            checked={tool.idempotent}
            onChange={(idempotent) => onChange({ idempotent })}
          />
        )}
        <div className="flex items-end justify-between gap-3">
          <Field label="Timeout in seconds" error={review.problemAt("timeoutSeconds")}>
            <Input
              inputMode="decimal"
              autoComplete="off"
              placeholder="30"
              className="w-28 tabular-nums"
              value={tool.timeoutSeconds}
              onChange={(event) => onChange({ timeoutSeconds: event.target.value })}
            />
          </Field>
          <Button variant="ghost" onClick={() => onChange(null)}>
            <Trash2 />
            Remove tool
          </Button>
        </div>
      </div>
    </div>
  );
}
