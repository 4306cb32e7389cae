"use client";

import type { ReactNode } from "react";
import { useFormContext, useFormState } from "react-hook-form";
import { Field, Input } from "@/ui/field";
import { SecretInput } from "@/ui/secret-input";
import type { Connection, Provider } from "./connection";

interface CredentialFieldsProps {
  provider: Provider | undefined;
  asksName: boolean;
  /** Called when the key or the address changes, which voids an earlier test. */
  onChange(): void;
}

export function CredentialFields({ provider, asksName, onChange }: CredentialFieldsProps): ReactNode {
  const { register, clearErrors } = useFormContext<Connection>();
  const { errors } = useFormState<Connection>();

  function changed(field: "apiKey" | "baseUrl"): void {
    clearErrors(field);
    onChange();
  }

  return (
    <>
      {asksName && (
        <Field label="Name" hint="Agents refer to its models as name/model." error={errors.name?.message}>
          <Input
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            {...register("name", { onChange: () => clearErrors("name") })}
          />
        </Field>
      )}
      <Field
        label="Anthropic API key"
        optional={provider !== undefined}
        hint={
          provider
            ? "Leave it empty to keep the stored key. A new key replaces it for every agent."
            : "Stored encrypted, and never shown again."
        }
        error={errors.apiKey?.message}
      >
        <SecretInput
          autoComplete="off"
          autoFocus={!provider && !asksName}
          placeholder={provider ? "The stored key" : "sk-ant-…"}
          {...register("apiKey", { onChange: () => changed("apiKey") })}
        />
      </Field>
      <Field
        label="Address"
        optional
        hint="Only for a gateway or proxy that speaks Anthropic's API."
        error={errors.baseUrl?.message}
      >
        <Input
          type="url"
          autoComplete="off"
          placeholder={provider?.baseUrl ?? "https://api.anthropic.com"}
          {...register("baseUrl", { onChange: () => changed("baseUrl") })}
        />
      </Field>
    </>
  );
}
