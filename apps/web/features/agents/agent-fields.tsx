"use client";

import { type ReactNode, useState } from "react";
import { useController, useFormContext, useFormState } from "react-hook-form";
import { MountsField } from "@/features/folders/mounts-field";
import { Field, Input, Textarea } from "@/ui/field";
import { Checkbox } from "@/ui/form-parts";
import { NamesInput } from "@/ui/names-input";
import type { Agent, AgentOptions, AgentValues } from "./agent-values";
import { ModelField, OtherModelFields } from "./model-fields";

export function AgentFields({ agent, options }: { agent: Agent | undefined; options: AgentOptions }): ReactNode {
  const { register } = useFormContext<AgentValues>();
  const { errors } = useFormState<AgentValues>();
  return (
    <>
      {!agent && (
        <Field
          label="Name"
          hint="People pick the agent by this name. It cannot be changed later."
          error={errors.name?.message}
        >
          <Input
            autoFocus
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            placeholder="Support desk"
            {...register("name")}
          />
        </Field>
      )}
      <Field label="Description" optional hint="Helps people choose an agent. The model does not see it.">
        <Input autoComplete="off" {...register("description")} />
      </Field>
      <ModelField models={options.models} />
      <Field label="Instructions" hint="Sent to the model at the start of every request.">
        <Textarea rows={8} className="field-sizing-content max-h-[60dvh] min-h-36" {...register("instructions")} />
      </Field>
      <ToolsField toolSets={options.toolSets} />
      <OtherModelFields models={options.models} />
      <FoldersField known={options.folders} />
      <fieldset className="min-w-0">
        <legend className="font-medium">Limits for each run</legend>
        <p className="mb-2.5 text-meta text-text-3">A run that reaches one pauses, and Continue resumes it.</p>
        <div className="grid grid-cols-2 gap-3 sm:grid-cols-4 tabular-nums [&_label]:font-normal [&_label]:text-text-2">
          <Field label="Requests" error={errors.requests?.message}>
            <Input inputMode="numeric" autoComplete="off" {...register("requests")} />
          </Field>
          <Field label="Minutes" error={errors.minutes?.message}>
            <Input inputMode="decimal" autoComplete="off" {...register("minutes")} />
          </Field>
          <Field label="US dollars" error={errors.usd?.message}>
            <Input inputMode="decimal" autoComplete="off" placeholder="No limit" {...register("usd")} />
          </Field>
          <Field label="Tokens" error={errors.tokens?.message}>
            <Input autoComplete="off" placeholder="No limit" {...register("tokens")} />
          </Field>
        </div>
        <p className="mt-2 text-meta text-text-3">
          A request is sent only if the most that it could use fits, so a few cents or a few thousand tokens may let
          none through.
        </p>
      </fieldset>
      <MaskingField />
      <GroupsField />
    </>
  );
}

function ToolsField({ toolSets }: Pick<AgentOptions, "toolSets">): ReactNode {
  const { field } = useController<AgentValues, "tools">({ name: "tools" });
  // A config file can name single tools and patterns. Their rows stay after unticking, so that it can be undone.
  const [initial] = useState(field.value);
  const others = [...new Set([...initial, ...field.value])].filter(
    (name) => !toolSets.some((set) => set.name === name),
  );
  const rows = [...toolSets, ...others.map((name) => ({ name, description: "", tools: [] }))];

  function toggle(name: string, on: boolean): void {
    field.onChange(on ? [...field.value, name] : field.value.filter((other) => other !== name));
  }

  return (
    <fieldset className="min-w-0">
      <legend className="font-medium">Tools</legend>
      <p className="mb-2.5 text-meta text-text-3">
        What the model may ask for. The permission rules still decide each call.
      </p>
      <div className="divide-y overflow-hidden rounded-md border">
        {rows.map(({ name, description, tools }) => (
          <label key={name} className="flex cursor-pointer gap-3 px-3 py-2.5 hover:bg-subtle">
            <input
              type="checkbox"
              className="mt-0.75 size-3.5 shrink-0"
              checked={field.value.includes(name)}
              onChange={(event) => toggle(name, event.target.checked)}
            />
            <span className="flex min-w-0 flex-col gap-0.5 wrap-anywhere">
              <span>
                <span className="mr-1.5 font-medium font-mono">{name}</span>{" "}
                <span className="text-text-2">{description}</span>
              </span>
              {tools.length > 0 && <span className="font-mono text-meta text-text-3">{tools.join(", ")}</span>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  );
}

function FoldersField({ known }: { known: string[] }): ReactNode {
  const { field } = useController<AgentValues, "folders">({ name: "folders" });
  const hint = "Mounted in all its threads, for those people to whom the folder is open.";
  return <MountsField hint={hint} known={known} mounts={field.value} onChange={field.onChange} />;
}

function MaskingField(): ReactNode {
  const { field } = useController<AgentValues, "maskKeyShapes">({ name: "maskKeyShapes" });
  return (
    <Checkbox
      checked={field.value}
      onChange={field.onChange}
      label="Mask anything shaped like a well-known key"
      hint="The credentials that Roundtrip holds are masked either way."
    />
  );
}

function GroupsField(): ReactNode {
  const { field } = useController<AgentValues, "groups">({ name: "groups" });
  return (
    <Field
      label="Groups that may use it"
      optional
      hint="Press Enter after each. Once there is a group, even admins must be in one."
    >
      <NamesInput value={field.value} onChange={field.onChange} placeholder="Everyone" />
    </Field>
  );
}
