"use client";

import { ChevronRight, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, IconButton } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Field, Select } from "@/ui/field";
import { Checkbox, CodeInput, Remark } from "@/ui/form-parts";
import { repeatedHeader, replaceRow, type ToolValues } from "./connector-values";
import { asMap, newRowId, schemaOf } from "./parameters";
import { placeOf } from "./places";
import type { Review } from "./use-review";

interface PlacementProps {
  tool: ToolValues;
  review: Review;
  onChange(change: Partial<ToolValues>): void;
}

/** Where parameters go, for the few tools whose path and method do not say it all. */
export function PlacementFields(props: PlacementProps): ReactNode {
  const { headers, bodyParameter, commaLists } = props.tool;
  const [isOpen, setOpen] = useState(headers.length + bodyParameter.length + commaLists.length > 0);
  return (
    <div className="flex flex-col gap-3">
      <button
        type="button"
        aria-expanded={isOpen}
        className="flex items-center gap-1.5 self-start rounded-sm font-medium"
        onClick={() => setOpen(!isOpen)}
      >
        <ChevronRight aria-hidden className={cn("size-3.5 text-text-3", isOpen && "rotate-90")} />
        Headers, body and lists
      </button>
      {isOpen && (
        <>
          <ToolHeaders {...props} />
          <BodyChoice {...props} />
          <CommaLists {...props} />
        </>
      )}
    </div>
  );
}

function ToolHeaders({ tool: { headers }, review, onChange }: PlacementProps): ReactNode {
  const repeated = repeatedHeader(headers);
  return (
    <div className="flex flex-col gap-2">
      {headers.map(({ id, name, value }) => {
        const change = (row: { name?: string; value?: string } | null): void =>
          onChange({ headers: replaceRow(headers, id, row) });
        return (
          <div key={id} className="grid grid-cols-[minmax(0,5fr)_minmax(0,6fr)_auto] items-center gap-x-2 gap-y-1.5">
            <CodeInput
              aria-label="Tool header"
              placeholder="If-Match"
              value={name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <CodeInput
              aria-label={`Value of ${name || "the tool header"}`}
              placeholder="{version}"
              value={value}
              onChange={({ target }) => change({ value: target.value })}
            />
            <IconButton label={`Remove ${name || "tool header"}`} onClick={() => change(null)}>
              <X />
            </IconButton>
            <Remark
              warning={review.warningAt("headers", name.trim())}
              problem={
                id === repeated?.id
                  ? "This header is listed twice. Keep one."
                  : review.problemAt("headers", name.trim())
              }
            />
          </div>
        );
      })}
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button onClick={() => onChange({ headers: [...headers, { id: newRowId(), name: "", value: "" }] })}>
          <Plus />
          Add tool header
        </Button>
        <p className="text-meta text-text-3">A fixed text, or a parameter in braces. Not encrypted, so no secrets.</p>
      </div>
    </div>
  );
}

function parametersIn(tool: ToolValues, place: "query" | "body"): [string, unknown][] {
  return Object.entries(asMap(schemaOf(tool.input).properties)).filter(
    ([name]) => name && placeOf(tool, name) === place,
  );
}

// Both choices keep offering a parameter that has been renamed or removed, so that it can be taken out.

function BodyChoice({ tool, review, onChange }: PlacementProps): ReactNode {
  const names = new Set([...parametersIn(tool, "body").map(([name]) => name), tool.bodyParameter].filter(Boolean));
  if (names.size === 0) return null;
  return (
    <Field label="Body" error={review.problemAt("bodyParameter")}>
      <Select value={tool.bodyParameter} onChange={({ target }) => onChange({ bodyParameter: target.value })}>
        <option value="">An object of the remaining parameters</option>
        {[...names].map((name) => (
          <option key={name} value={name}>
            Only the value of "{name}"
          </option>
        ))}
      </Select>
    </Field>
  );
}

function CommaLists({ tool, review, onChange }: PlacementProps): ReactNode {
  const { commaLists } = tool;
  const lists = parametersIn(tool, "query").filter(([, schema]) => [asMap(schema).type].flat().includes("array"));
  return (
    <>
      {[...new Set([...lists.map(([name]) => name), ...commaLists])].map((name) => (
        <Checkbox
          key={name}
          label={`Join the items of "${name}" with commas`}
          hint="Otherwise the query repeats its key for each item."
          checked={commaLists.includes(name)}
          onChange={(isJoined) =>
            onChange({ commaLists: isJoined ? [...commaLists, name] : commaLists.filter((other) => other !== name) })
          }
        />
      ))}
      <Remark problem={review.problemAt("commaLists")} />
    </>
  );
}
