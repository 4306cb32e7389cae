"use client";

import type { ReactNode } from "react";
import { useFormContext, useFormState, useWatch } from "react-hook-form";
import { Field, Input, Select } from "@/ui/field";
import { SecretInput } from "@/ui/secret-input";
import {
  type Connection,
  needsKey,
  type Provider,
  type ServiceName,
  serviceNames,
  services,
  usualName,
} from "./connection";

interface CredentialFieldsProps {
  provider: Provider | undefined;
  takenNames: string[];
  /** Called when the key or the address changes, which voids an earlier test. */
  onChange(): void;
}

export function CredentialFields({ provider, takenNames, onChange }: CredentialFieldsProps): ReactNode {
  const { register, clearErrors, reset } = useFormContext<Connection>();
  const service = useWatch<Connection, "service">({ name: "service" });
  const { label, baseUrl: usualAddress, ownAddress, isLocal } = services[service];
  const asksName = !provider && takenNames.length > 0;
  const { errors } = useFormState<Connection>();

  function changed(field: "apiKey" | "baseUrl"): void {
    clearErrors(field);
    onChange();
  }

  /** A key that was typed for one service must not go to another. */
  function choose(next: ServiceName): void {
    reset({ service: next, name: usualName(next, takenNames), apiKey: "", baseUrl: "", model: "", contextTokens: "" });
    onChange();
  }

  return (
    <>
      {!provider && (
        <Field label="Service">
          <Select value={service} onChange={({ target }) => choose(target.value as ServiceName)}>
            {serviceNames.map((name) => (
              <option key={name} value={name}>
                {name === "other" ? "Another OpenAI-compatible server" : services[name].label}
              </option>
            ))}
          </Select>
        </Field>
      )}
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
        label={needsKey(service) ? `${label} API key` : "API key"}
        optional={provider !== undefined || !needsKey(service)}
        hint={
          provider?.hasKey
            ? "Leave it empty to keep the stored key. A new key replaces it for every agent."
            : "Stored encrypted, and never shown again."
        }
        error={errors.apiKey?.message}
      >
        <SecretInput
          autoComplete="off"
          autoFocus={!provider && !asksName}
          placeholder={provider?.hasKey ? "The stored key" : service === "anthropic" ? "sk-ant-…" : undefined}
          {...register("apiKey", { onChange: () => changed("apiKey") })}
        />
      </Field>
      <Field
        label="Address"
        optional={!ownAddress}
        hint={
          ownAddress || isLocal
            ? "As Roundtrip's server reaches it."
            : `Only for a gateway or proxy in front of ${label}.`
        }
        error={errors.baseUrl?.message}
      >
        <Input
          type="url"
          autoComplete="off"
          placeholder={provider?.baseUrl ?? usualAddress}
          {...register("baseUrl", { onChange: () => changed("baseUrl") })}
        />
      </Field>
    </>
  );
}
