"use client";

import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { useFormContext, useFormState } from "react-hook-form";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field, Input } from "@/ui/field";
import { formatCount, formatTokensShort } from "@/ui/format";
import { Notice } from "@/ui/notice";
import type { Outputs } from "@/ui/trpc";
import type { Connection } from "./connection";

type Discovery = Outputs["providers"]["discover"];

const dollars = new Intl.NumberFormat("en-US", {
  style: "currency",
  currency: "USD",
  trailingZeroDisplay: "stripIfInteger",
});

export function ModelChoice({ models, pricesDate }: Discovery): ReactNode {
  const { register, watch } = useFormContext<Connection>();
  const chosen = watch("model");
  return (
    <div role="radiogroup" aria-label="Model" className="flex flex-col gap-1.5">
      <div className="flex items-center justify-between">
        <span className="font-medium">Model</span>
        <span role="status" className="flex items-center gap-1 text-environment text-meta">
          <Check aria-hidden className="size-3" />
          The key works · {formatCount(models.length, "model")}
        </span>
      </div>
      <div className="max-h-58 divide-y overflow-y-auto rounded-md border">
        {models.map(({ id, label, contextTokens, price }) => (
          <label
            key={id}
            ref={id === chosen ? reveal : undefined}
            className="flex cursor-pointer items-center gap-3 px-3 py-1.5 hover:bg-subtle has-checked:bg-selected"
          >
            <input type="radio" value={id} className="size-3.5 shrink-0" {...register("model")} />
            <span className="flex min-w-0 flex-1 flex-col">
              <span className="truncate font-medium">{label}</span>
              {id !== label && <span className="truncate font-mono text-meta text-text-3">{id}</span>}
            </span>
            <span className="flex shrink-0 flex-col text-right tabular-nums">
              <span className="text-text-2">
                {price ? `${dollars.format(price.input)} / ${dollars.format(price.output)}` : "No known price"}
              </span>
              {contextTokens ? (
                <span className="text-meta text-text-3">{formatTokensShort(contextTokens)} context</span>
              ) : null}
            </span>
          </label>
        ))}
      </div>
      <p className="text-meta text-text-3">Prices are per million tokens in / out, as of {pricesDate}.</p>
    </div>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: "nearest" });
}

/** For when nothing was listed: some gateways serve requests but have no list of models. */
export function TypedModel({ error, onRetest }: { error: unknown; onRetest(): void }): ReactNode {
  const { register } = useFormContext<Connection>();
  const { errors } = useFormState<Connection>();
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
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label="Model id" error={errors.model?.message}>
          <Input
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            className="font-mono"
            {...register("model")}
          />
        </Field>
        <Field label="Context tokens" optional error={errors.contextTokens?.message}>
          <Input inputMode="numeric" autoComplete="off" {...register("contextTokens")} />
        </Field>
      </div>
    </>
  );
}
