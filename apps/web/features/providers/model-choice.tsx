"use client";

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useFormContext, useFormState } from "react-hook-form";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import type { Connection } from "./connection";
import { type Discovery, FoundList, FoundRow, useModelSearch } from "./found-models";

export function ModelChoice({ models, pricesDate }: Discovery): ReactNode {
  const { register, watch } = useFormContext<Connection>();
  const [chosen, service] = watch(["model", "service"]);
  const { shown, searchBox } = useModelSearch(models);
  return (
    <>
      <div role="radiogroup" aria-label="Model" className="flex flex-col gap-1.5">
        <div className="flex items-center justify-between">
          <span className="font-medium">Model</span>
          <span role="status" className="flex items-center gap-1 text-environment text-meta">
            <Check aria-hidden className="size-3" />
            {service === "anthropic" ? "The key works" : "The server answers"} · {formatCount(models.length, "model")}
          </span>
        </div>
        {searchBox}
        <FoundList>
          {shown.map((model) => (
            <FoundRow key={model.id} model={model} ref={model.id === chosen ? reveal : undefined}>
              <input type="radio" value={model.id} className="size-3.5 shrink-0" {...register("model")} />
            </FoundRow>
          ))}
        </FoundList>
        <p className="text-meta text-text-3">
          Prices are per million tokens in / out{pricesDate && `, as of ${pricesDate}`}.
        </p>
      </div>
      {models.find(({ id }) => id === chosen)?.contextTokens === null && (
        <WindowField hint="The server does not say how much this model can hold. It can be set later, under Providers." />
      )}
    </>
  );
}

function WindowField({ hint }: { hint?: string }): ReactNode {
  const { register } = useFormContext<Connection>();
  const { errors } = useFormState<Connection>();
  return (
    <Field label="Context tokens" optional hint={hint} error={errors.contextTokens?.message}>
      <Input inputMode="numeric" autoComplete="off" {...register("contextTokens")} />
    </Field>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

/** For when nothing was listed: some gateways serve requests but have no list of models. */
export function TypedModel({ error, onRetest }: { error: unknown; onRetest(): void }): ReactNode {
  return (
    <>
      <Notice
        tone="wrong"
        action={
          <Button size="sm" onClick={onRetest}>
            Test again
          </Button>
        }
      >
        {error ? messageOf(error) : "The provider listed no models."}
      </Notice>
      <p className="text-text-2">Some gateways do not list their models. If yours is one, type the model's id.</p>
      <ModelFields label="Model id" />
    </>
  );
}

export function ModelFields({ label }: { label: string }): ReactNode {
  const { register } = useFormContext<Connection>();
  const { errors } = useFormState<Connection>();
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <Field label={label} error={errors.model?.message}>
        <Input
          autoComplete="off"
          autoCapitalize="off"
          spellCheck={false}
          className="font-mono"
          {...register("model")}
        />
      </Field>
      <WindowField />
    </div>
  );
}
