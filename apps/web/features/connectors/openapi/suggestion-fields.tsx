import type { ReactNode } from "react";
import { Field, Select } from "@/ui/field";
import { Checkbox } from "@/ui/form-parts";
import type { Suggestions } from "./merge";

interface SuggestionFieldsProps {
  servers: string[];
  offered: Suggestions;
  accepted: Suggestions;
  onChange(accepted: Suggestions): void;
}

/** The document chooses where credentials would go, so the admin sees its address before it enters the form. */
export function SuggestionFields({ servers, offered, accepted, onChange }: SuggestionFieldsProps): ReactNode {
  const { baseUrl, headers } = accepted;
  if (offered.baseUrl === undefined && offered.headers.length === 0) return null;
  const isPartial = baseUrl !== undefined && !/^https?:\/\/[^{]+$/.test(baseUrl);
  return (
    <div className="grid items-end gap-x-4 gap-y-3 sm:grid-cols-2">
      {baseUrl !== undefined && (
        <Field
          label="Suggested base address"
          hint={isPartial && "The document gives only this part. Complete it in the form."}
        >
          <Select value={baseUrl} onChange={({ target }) => onChange({ headers, baseUrl: target.value })}>
            {servers.map((server) => (
              <option key={server}>{server}</option>
            ))}
          </Select>
        </Field>
      )}
      {offered.headers.map((header) => {
        const others = headers.filter(({ name }) => name !== header.name);
        return (
          <Checkbox
            key={header.name}
            label={`Add the header ${header.name}`}
            hint={`Its value: ${header.hint}.`}
            checked={others.length < headers.length}
            onChange={(isAccepted) => onChange({ baseUrl, headers: isAccepted ? [...others, header] : others })}
          />
        );
      })}
    </div>
  );
}
