import type { ReactNode } from "react";
import { Field, Select } from "@/ui/field";

export function browserTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone || "UTC";
}

interface TimeZoneFieldProps {
  value: string;
  onChange(zone: string): void;
  hint?: string;
}

export function TimeZoneField({
  value,
  onChange,
  hint = "Budgets reset at its midnight, weekly ones on Monday.",
}: TimeZoneFieldProps): ReactNode {
  return (
    <Field label="Time zone" hint={hint}>
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        {[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone"), value])].map((zone) => (
          <option key={zone}>{zone}</option>
        ))}
      </Select>
    </Field>
  );
}
