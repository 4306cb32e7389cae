import type { ChangeEvent, ReactNode } from "react";
import { Button } from "@/ui/button";
import { cn } from "@/ui/cn";
import { Field, Input, Select, Textarea } from "@/ui/field";
import { type ArgumentField, asJson, type Draft } from "./argument-draft";
import { limits } from "./limits";

const code = { autoComplete: "off", autoCapitalize: "off", spellCheck: false };
const box = "field-sizing-content max-h-56 min-h-20 font-mono";

interface ArgumentEditorProps {
  draft: Draft;
  problem: string | undefined;
  onChange(draft: Draft): void;
}

export function ArgumentEditor({ draft, problem, onChange }: ArgumentEditorProps): ReactNode {
  return (
    <fieldset aria-label="Edit the arguments" className="grid min-w-0 gap-3 @lg:grid-cols-2">
      {draft.kind === "json" ? (
        <Field label="Arguments as JSON" error={problem} className="col-span-full">
          <Textarea
            {...code}
            autoFocus
            className={box}
            value={draft.text}
            onChange={(event) => onChange({ kind: "json", text: event.target.value })}
          />
        </Field>
      ) : (
        draft.fields.map((field, index) => (
          <FormField
            key={field.name}
            field={field}
            isFirst={index === 0}
            value={draft.typed.get(field.name) ?? field.initial}
            onChange={(text) => onChange({ ...draft, typed: new Map(draft.typed).set(field.name, text) })}
          />
        ))
      )}
      <div className="col-span-full flex items-center justify-between gap-3 text-meta">
        {draft.kind === "form" && problem ? (
          <p role="alert" className="text-wrong">
            {problem}
          </p>
        ) : (
          <p className="text-text-3">The rules judge your version again, and the model is told what ran.</p>
        )}
        {draft.kind === "form" && (
          <Button variant="ghost" size="sm" onClick={() => onChange(asJson(draft))}>
            Edit as JSON
          </Button>
        )}
      </div>
    </fieldset>
  );
}

interface FormFieldProps {
  field: ArgumentField;
  isFirst: boolean;
  value: string;
  onChange(text: string): void;
}

function FormField({ field, isFirst, value, onChange }: FormFieldProps): ReactNode {
  const { name, description, isRequired, kind, choices, initial } = field;
  const isLong = kind === "text" && (initial.length > limits.oneLineCharsMax || /[\r\n]/.test(initial));
  const control = {
    value,
    autoFocus: isFirst,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange(event.target.value),
  };
  return (
    <Field
      label={name}
      optional={!isRequired}
      hint={description}
      className={cn("wrap-anywhere [&_label]:font-mono", isLong && "col-span-full")}
    >
      {kind === "choice" ? (
        <Select {...control}>
          {!isRequired && <option value="">Left out</option>}
          {choices.map((choice) => (
            <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
              {typeof choice === "string" ? choice : JSON.stringify(choice)}
            </option>
          ))}
        </Select>
      ) : isLong ? (
        <Textarea {...code} {...control} className={box} />
      ) : (
        <Input {...code} {...control} inputMode={kind === "number" ? "decimal" : undefined} className="font-mono" />
      )}
    </Field>
  );
}
