import { X } from "lucide-react";
import type { ReactNode } from "react";
import { useController, useWatch } from "react-hook-form";
import { effortNames } from "@/features/providers/words";
import { IconButton } from "@/ui/button";
import { Field, Select } from "@/ui/field";
import type { AgentOptions, AgentValues } from "./agent-values";
import { isDemoModel, modelLabel } from "./model-label";

type Models = Pick<AgentOptions, "models">;

export function ModelField({ models }: Models): ReactNode {
  const { field, fieldState } = useController<AgentValues, "model">({ name: "model" });
  const { field: effort } = useController<AgentValues, "effort">({ name: "effort" });
  const effortsOf = (model: string): Models["models"][number]["efforts"] =>
    models.find(({ ref }) => ref === model)?.efforts ?? [];
  const hint = isDemoModel(field.value) && "The script answers only its own tasks and ignores the instructions.";

  function choose(model: string): void {
    field.onChange(model);
    if (!effortsOf(model).some((level) => level === effort.value)) effort.onChange("");
  }

  return (
    <div className="flex gap-3">
      <Field label="Model" hint={hint} error={fieldState.error?.message} className="flex-1">
        <Select {...field} onChange={({ target }) => choose(target.value)}>
          {!models.some(({ ref }) => ref === field.value) && (
            <option value={field.value}>
              {field.value ? `${modelLabel(field.value)} (not connected)` : "No model is connected"}
            </option>
          )}
          {models.map(({ ref, label }) => (
            <option key={ref} value={ref}>
              {label}
            </option>
          ))}
        </Select>
      </Field>
      {(effortsOf(field.value).length > 0 || effort.value) && (
        <Field label="Effort" className="w-30">
          <Select {...effort}>
            <option value="">Default</option>
            {effortsOf(field.value).map((level) => (
              <option key={level} value={level}>
                {effortNames[level]}
              </option>
            ))}
          </Select>
        </Field>
      )}
    </div>
  );
}

export function OtherModelFields({ models }: Models): ReactNode {
  const own = useWatch<AgentValues, "model">({ name: "model" });
  const others = models.map(({ ref }) => ref).filter((ref) => ref !== own && !isDemoModel(ref));
  return (
    <>
      <AllowedField others={others} />
      <SpareField
        name="fallbackModel"
        label="Fallback"
        hint="Takes over a run when its model stays down. Its provider then gets the whole thread."
        none="None"
        others={others}
      />
      <SpareField
        name="cheaperModel"
        label="Subagents and summaries"
        hint="They can use a cheaper model of the same provider."
        none="The agent's own model"
        others={others.filter((ref) => ref.split("/")[0] === own.split("/")[0])}
      />
    </>
  );
}

interface SpareFieldProps extends Record<"label" | "hint" | "none", string> {
  name: "fallbackModel" | "cheaperModel";
  others: string[];
}

function SpareField({ name, label, hint, none, others }: SpareFieldProps): ReactNode {
  const { field } = useController<AgentValues, typeof name>({ name });
  return (
    <Field label={label} hint={hint}>
      <Select {...field}>
        <option value="">{none}</option>
        {[...new Set([field.value, ...others])].filter(Boolean).map((ref) => (
          <option key={ref}>{ref}</option>
        ))}
      </Select>
    </Field>
  );
}

function AllowedField({ others }: { others: string[] }): ReactNode {
  const { field } = useController<AgentValues, "models">({ name: "models" });
  const left = others.filter((ref) => !field.value.includes(ref));
  return (
    <fieldset className="flex min-w-0 flex-col gap-2">
      <legend className="font-medium">Other choices</legend>
      <p className="text-meta text-text-3">People can move a thread to these, if their groups may use them.</p>
      {field.value.map((ref) => (
        <div key={ref} className="flex items-center gap-2">
          <span className="mr-auto truncate font-mono">{ref}</span>
          <IconButton
            label={`Remove ${ref}`}
            onClick={() => field.onChange(field.value.filter((other) => other !== ref))}
          >
            <X />
          </IconButton>
        </div>
      ))}
      <Select
        aria-label="Add a choice"
        value=""
        disabled={left.length === 0}
        onChange={({ target }) => field.onChange([...field.value, target.value])}
      >
        <option value="">
          {left.length > 0 ? "Add a choice…" : "No other model. Add one under Admin, Providers."}
        </option>
        {left.map((ref) => (
          <option key={ref}>{ref}</option>
        ))}
      </Select>
    </fieldset>
  );
}
