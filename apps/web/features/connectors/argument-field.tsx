import type { ReactNode } from "react";
import { Field, Select } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import type { TrialField } from "./trial-arguments";

interface ArgumentFieldProps {
  field: TrialField;
  value: string;
  onChange(text: string): void;
}

export function ArgumentField({ field, value, onChange }: ArgumentFieldProps): ReactNode {
  return (
    <Field
      label={field.name}
      optional={!field.isRequired}
      hint={field.description}
      className="wrap-anywhere [&_label]:font-mono"
    >
      {field.choices.length > 0 ? (
        <Select value={value} onChange={(event) => onChange(event.target.value)}>
          <option value="">Left out</option>
          {field.choices.map((choice) => (
            <option key={choice} value={choice}>
              {choice}
            </option>
          ))}
        </Select>
      ) : (
        <CodeInput placeholder={field.placeholder} value={value} onChange={(event) => onChange(event.target.value)} />
      )}
    </Field>
  );
}
