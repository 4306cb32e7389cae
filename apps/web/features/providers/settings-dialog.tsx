import { dialectOf } from "@roundtrip/harness/presets";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field, Input, Select } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { Checkbox, CodeInput } from "@/ui/form-parts";
import { SecretInput } from "@/ui/secret-input";
import { useTRPC } from "@/ui/trpc";
import type { Provider } from "./connection";
import { useRefresh } from "./use-refresh";

const switches = [
  ["askForUsage", "Ask the server to report usage. A few refuse the question."],
  ["alternateRoles", "Put a short reply between two messages of the user's, as some chat templates need."],
  ["shortCallIds", "Send call ids of nine characters, as Mistral's models need."],
] as const;

export function SettingsDialog({ provider, onClose }: { provider: Provider; onClose(): void }): ReactNode {
  const refresh = useRefresh();
  const update = useMutation(
    useTRPC().providers.update.mutationOptions({ gcTime: 0, onSuccess: () => refresh().then(onClose) }),
  );
  const [baseUrl, setBaseUrl] = useState(provider.baseUrl);
  const [apiKey, setApiKey] = useState("");
  const [slots, setSlots] = useState(`${provider.slots ?? ""}`);
  const [dialect, setDialect] = useState(provider.dialect ?? {});
  const inForce = dialectOf(provider.preset, dialect);
  const asksKey = provider.hasKey && baseUrl.trim() !== provider.baseUrl;
  const slotsProblem = /^([1-9]\d*)?$/.test(slots.trim()) ? undefined : "Enter a whole number above 0.";

  return (
    <FormDialog
      title={`Settings of ${provider.name}`}
      description="Changes apply from the next time that a run starts or goes on."
      submitLabel="Save"
      canSubmit={!slotsProblem}
      work={update}
      onSubmit={() =>
        update.mutate({
          name: provider.name,
          baseUrl,
          apiKey: (asksKey && apiKey) || undefined,
          slots: Number(slots) || null,
          dialect,
        })
      }
      onClose={onClose}
    >
      <Field label="Address">
        <CodeInput type="url" value={baseUrl} onChange={({ target }) => setBaseUrl(target.value)} />
      </Field>
      {asksKey && (
        <Field label="API key" hint="A stored key is never sent to a new address. Enter it again.">
          <SecretInput autoComplete="off" value={apiKey} onChange={({ target }) => setApiKey(target.value)} />
        </Field>
      )}
      <Field
        label="Requests at once"
        optional
        hint="Over all workers. The others wait their turn."
        error={slotsProblem}
      >
        <Input
          inputMode="numeric"
          autoComplete="off"
          placeholder="No limit"
          value={slots}
          onChange={({ target }) => setSlots(target.value)}
        />
      </Field>
      {provider.kind !== "anthropic" && (
        <fieldset className="flex min-w-0 flex-col gap-3 [&_label]:font-normal">
          <legend className="font-medium">Dialect</legend>
          <p className="text-meta text-text-3">Change these only if an error names one.</p>
          <Field label="tokenLimitField">
            <Select
              value={inForce.tokenLimitField}
              onChange={({ target }) =>
                setDialect({ ...dialect, tokenLimitField: target.value as typeof inForce.tokenLimitField })
              }
            >
              <option>max_tokens</option>
              <option>max_completion_tokens</option>
            </Select>
          </Field>
          {switches.map(([key, hint]) => (
            <Checkbox
              key={key}
              label={key}
              hint={hint}
              checked={inForce[key]}
              onChange={(isOn) => setDialect({ ...dialect, [key]: isOn })}
            />
          ))}
        </fieldset>
      )}
    </FormDialog>
  );
}
