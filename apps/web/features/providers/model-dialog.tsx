import { Effort } from "@roundtrip/harness/journal";
import { readAmount } from "@roundtrip/harness/views";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Field, Input } from "@/ui/field";
import { FormDialog } from "@/ui/form-dialog";
import { Checkbox } from "@/ui/form-parts";
import { GroupsInput } from "@/ui/groups-input";
import { useTRPC } from "@/ui/trpc";
import type { ProviderModel } from "./connection";
import { useRefresh } from "./use-refresh";
import { effortNames } from "./words";

function readSize(typed: string): { amount?: number; problem?: string } {
  return typed.trim() === "" ? {} : readAmount(typed, "tokens");
}

export function ModelDialog({
  provider,
  model,
  onClose,
}: {
  provider: string;
  model: ProviderModel;
  onClose(): void;
}): ReactNode {
  const refresh = useRefresh();
  const save = useMutation(useTRPC().providers.saveModel.mutationOptions({ onSuccess: () => refresh().then(onClose) }));
  // The price has a screen of its own, and may have been changed there meanwhile.
  const { usdPerMillionTokens: _price, ...given } = model.entry;
  const [entry, setEntry] = useState(given);
  const [context, setContext] = useState(given.contextTokens?.toLocaleString("en-US") ?? "");
  const [output, setOutput] = useState(given.maxOutputTokens?.toLocaleString("en-US") ?? "");
  const [window, limit] = [readSize(context), readSize(output)];
  const efforts = entry.efforts ?? model.efforts ?? [];

  function submit(): void {
    const groups = entry.groups?.map((group) => group.trim()).filter(Boolean);
    save.mutate({ ...entry, provider, contextTokens: window.amount, maxOutputTokens: limit.amount, groups });
  }

  return (
    <FormDialog
      title={model.id}
      description="Changes apply from the next time that a run starts or goes on."
      submitLabel="Save"
      canSubmit={!window.problem && !limit.problem}
      {...{ work: save, onSubmit: submit, onClose }}
    >
      <div className="grid gap-4 tabular-nums sm:grid-cols-2">
        <Field
          label="Context tokens"
          hint="For a local model, the window that its server runs with."
          error={window.problem}
        >
          <Input
            autoComplete="off"
            placeholder={model.contextTokens.toLocaleString("en-US")}
            value={context}
            onChange={({ target }) => setContext(target.value)}
          />
        </Field>
        <Field label="Output tokens" hint="The most for one reply, reasoning included." error={limit.problem}>
          <Input
            autoComplete="off"
            placeholder={model.maxOutputTokens.toLocaleString("en-US")}
            value={output}
            onChange={({ target }) => setOutput(target.value)}
          />
        </Field>
      </div>
      <Checkbox
        label="Takes pictures"
        hint="Without this, it is told that a picture was left out."
        checked={entry.vision !== false}
        onChange={(vision) => setEntry({ ...entry, vision })}
      />
      <fieldset className="min-w-0">
        <legend className="font-medium">Levels of effort</legend>
        <p className="mb-2 text-meta text-text-3">
          People can pick those that are ticked. Only reasoning models take any.
        </p>
        <div className="flex flex-wrap gap-x-4 gap-y-1.5">
          {Effort.options.map((level) => (
            <Checkbox
              key={level}
              label={effortNames[level]}
              checked={efforts.includes(level)}
              onChange={(isOn) =>
                setEntry({
                  ...entry,
                  efforts: Effort.options.filter((other) => (other === level ? isOn : efforts.includes(other))),
                })
              }
            />
          ))}
        </div>
      </fieldset>
      <Field label="Groups that may use it" optional hint="Once there is a group, even admins must be in one.">
        <GroupsInput
          placeholder="Everyone"
          value={entry.groups ?? []}
          onChange={(groups) => setEntry({ ...entry, groups })}
        />
      </Field>
    </FormDialog>
  );
}
