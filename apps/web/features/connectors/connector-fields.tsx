"use client";

import { tokensOfTool } from "@roundtrip/tools/browser";
import { FileInput, Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { Field } from "@/ui/field";
import { Checkbox, CodeInput, Section } from "@/ui/form-parts";
import { formatCount } from "@/ui/format";
import { blankTool, type Connector, replaceRow, toToolEntry } from "./connector-values";
import { HeaderFields } from "./header-fields";
import { RuleFields } from "./rule-fields";
import { ToolCard } from "./tool-card";
import type { ConnectorForm } from "./use-connector-form";
import { useConnectorReview } from "./use-review";

interface ConnectorFieldsProps {
  form: ConnectorForm;
  stored: Connector | undefined;
  /** A save was attempted, so blank fields are problems too. */
  isStrict: boolean;
  onTry(toolId: string): void;
  onImport(): void;
}

export function ConnectorFields({
  form: { values, change },
  stored,
  isStrict,
  onTry,
  onImport,
}: ConnectorFieldsProps): ReactNode {
  const { name, baseUrl, headers, untrusted, tools } = values;
  const review = useConnectorReview(values, isStrict);
  const tokens = tools.reduce((sum, tool) => sum + tokensOfTool(toToolEntry(tool)), 0);
  return (
    <>
      {!stored && (
        <Field
          label="Name"
          hint="Rules and agents name its tools by this, as in shop.refund. It cannot be changed later."
          error={review.problemAt("name")}
        >
          <CodeInput
            autoFocus
            placeholder="shop"
            value={name}
            onChange={(event) => change({ name: event.target.value })}
          />
        </Field>
      )}
      <Field label="Base address" hint="Each tool's path follows it." error={review.problemAt("baseUrl")}>
        <CodeInput
          inputMode="url"
          placeholder="https://shop.example.com/api"
          value={baseUrl}
          onChange={(event) => change({ baseUrl: event.target.value })}
        />
      </Field>
      <HeaderFields headers={headers} review={review} onChange={(changed) => change({ headers: changed })} />
      <Checkbox
        label="Its answers are untrusted"
        hint="For text that outsiders can write, such as mail or tickets. Rules can hold back other tools once a thread has read it."
        checked={untrusted}
        onChange={(changed) => change({ untrusted: changed })}
      />
      <Section
        title="Tools"
        hint="One for each endpoint. A GET only reads; any other method acts, and is sent at most once."
      >
        {tools.map((tool) => (
          <ToolCard
            key={tool.id}
            tool={tool}
            isStrict={isStrict}
            onChange={(changed) => change({ tools: replaceRow(tools, tool.id, changed) })}
            onTry={() => onTry(tool.id)}
          />
        ))}
        <div className="flex flex-wrap items-center gap-2">
          <Button onClick={() => change({ tools: [...tools, blankTool()] })}>
            <Plus />
            Add tool
          </Button>
          <Button onClick={onImport}>
            <FileInput />
            Import from OpenAPI
          </Button>
          {tools.length > 1 && (
            <p className="text-meta text-text-3 tabular-nums sm:ml-auto">
              Together, about {formatCount(tokens, "token")} per request
            </p>
          )}
        </div>
      </Section>
      <RuleFields
        connector={name}
        tools={tools}
        storedTools={stored?.tools ?? []}
        rulesOf={review.rulesOf}
        onChange={(changed) => change({ tools: changed })}
      />
    </>
  );
}
