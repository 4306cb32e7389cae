"use client";

import { requiredBy } from "@roundtrip/tools/browser";
import { Braces, List, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button, IconButton } from "@/ui/button";
import { Input, Select, Textarea } from "@/ui/field";
import { Checkbox, CodeInput, Remark } from "@/ui/form-parts";
import { NamesInput } from "@/ui/names-input";
import { replaceRow, type ToolValues } from "./connector-values";
import {
  asJson,
  blankParameter,
  type InputValues,
  inputProblem,
  Kind,
  kinds,
  type Parameter,
  type Rows,
  rowsOf,
  schemaOf,
} from "./parameters";
import { type Place, placeOf } from "./places";
import { findingsAt, type Review } from "./use-review";

interface ParameterFieldsProps {
  tool: ToolValues;
  onChange(input: InputValues): void;
  review: Review;
}

export function ParameterFields({ tool, onChange, review }: ParameterFieldsProps): ReactNode {
  const { input } = tool;
  const problem = inputProblem(input);
  const other = input.mode === "rows" ? asJson(schemaOf(input)) : rowsOf(schemaOf(input));
  return (
    <div className="flex flex-col gap-2">
      <div className="flex items-center justify-between gap-2">
        <h4 className="font-medium">Parameters</h4>
        <Button
          size="sm"
          variant="ghost"
          disabled={!other || Boolean(problem)}
          onClick={() => other && onChange(other)}
        >
          {input.mode === "rows" ? <Braces /> : <List />}
          {input.mode === "rows" ? "Edit as JSON Schema" : other ? "Edit as a list" : "Too detailed for a list"}
        </Button>
      </div>
      {input.mode === "rows" ? (
        <ParameterRows rows={input} tool={tool} onChange={onChange} review={review} />
      ) : (
        <>
          <Textarea
            aria-label="JSON Schema"
            aria-invalid={problem || review.problemAt("input") ? true : undefined}
            spellCheck={false}
            rows={10}
            className="field-sizing-content max-h-[60dvh] min-h-32 font-mono"
            value={input.text}
            onChange={(event) => onChange({ mode: "json", text: event.target.value })}
          />
          <Remark problem={problem ?? review.problemAt("input")} />
          {findingsAt(review.warnings, "input").map(({ path, message }) => (
            <Remark key={path.join()} warning={message} />
          ))}
        </>
      )}
    </div>
  );
}

function ParameterRows({ rows, tool, onChange, review }: ParameterFieldsProps & { rows: Rows }): ReactNode {
  const { parameters } = rows;
  const setParameters = (changed: Parameter[]): void => onChange({ ...rows, parameters: changed });
  return (
    <>
      {parameters.length > 0 && (
        <div className="divide-y rounded-md border">
          {parameters.map((parameter) => (
            <ParameterRow
              key={parameter.id}
              parameter={parameter}
              place={placeOf(tool, parameter.name.trim())}
              isNeeded={requiredBy(tool.path).includes(parameter.name.trim())}
              onChange={(change) => setParameters(replaceRow(parameters, parameter.id, change))}
              review={review}
            />
          ))}
        </div>
      )}
      <Remark problem={inputProblem(rows)} />
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Button onClick={() => setParameters([...parameters, blankParameter()])}>
          <Plus />
          Add parameter
        </Button>
        <Checkbox
          label="Refuse any other parameter"
          className="text-text-2"
          checked={rows.isClosed}
          onChange={(isClosed) => onChange({ ...rows, isClosed })}
        />
      </div>
    </>
  );
}

interface ParameterRowProps {
  parameter: Parameter;
  place: Place;
  /** The path cannot do without it. */
  isNeeded: boolean;
  /** Null removes it. */
  onChange(change: Partial<Parameter> | null): void;
  review: Review;
}

function ParameterRow({ parameter, place, isNeeded, onChange, review }: ParameterRowProps): ReactNode {
  const { name, kind, choices, description, isRequired } = parameter;
  const path = ["input", "properties", name.trim()];
  const problem = review.problemAt(...path);
  return (
    <fieldset aria-label={`Parameter ${name}`} className="flex min-w-0 flex-col gap-2 p-2.5">
      <div className="grid grid-cols-2 items-center gap-2 sm:grid-cols-[1fr_9.5rem_14.5rem]">
        <CodeInput
          aria-label="Parameter name"
          aria-invalid={problem ? true : undefined}
          placeholder="order_id"
          value={name}
          onChange={(event) => onChange({ name: event.target.value })}
        />
        <Select aria-label="Kind" value={kind} onChange={(event) => onChange({ kind: Kind.parse(event.target.value) })}>
          {Kind.options.map((option) => (
            <option key={option} value={option}>
              {kinds[option].label}
            </option>
          ))}
        </Select>
        <div className="flex items-center gap-3 text-text-2 max-sm:order-first max-sm:col-span-2 sm:pl-1">
          <fieldset disabled={isNeeded}>
            <Checkbox
              label="Required"
              checked={isRequired || isNeeded}
              onChange={(checked) => onChange({ isRequired: checked })}
            />
          </fieldset>
          <span className="mr-auto whitespace-nowrap text-meta text-text-3">In the {place}</span>
          <IconButton label={`Remove ${name || "parameter"}`} onClick={() => onChange(null)}>
            <X />
          </IconButton>
        </div>
      </div>
      {kind === "choice" && (
        <fieldset aria-label="Values" className="min-w-0">
          <NamesInput
            value={choices}
            onChange={(changed) => onChange({ choices: changed })}
            placeholder="The values. Press Enter after each."
          />
        </fieldset>
      )}
      <Input
        aria-label="Parameter description"
        autoComplete="off"
        placeholder="What it means, its unit, and an example"
        value={description}
        onChange={(event) => onChange({ description: event.target.value })}
      />
      <Remark problem={problem} warning={review.warningAt(...path)} />
    </fieldset>
  );
}
