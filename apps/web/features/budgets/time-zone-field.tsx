import type { ReactNode } from "react";
import { Field, Select } from "@/ui/field";

export function browserTimeZone(): string {
  return Intl.DateTimeFormat().resolvedOptions().timeZone || "UTC";
}

export function TimeZoneField({ value, onChange }: { value: string; onChange(zone: string): void }): ReactNode {
  return (
    <Field label="Time zone" hint="Budgets reset at its midnight, weekly ones on Monday.">
      <Select value={value} onChange={(event) => onChange(event.target.value)}>
        {[...new Set(["UTC", ...Intl.supportedValuesOf("timeZone"), value])].map((zone) => (
          <option key={zone}>{zone}</option>
        ))}
      </Select>
    </Field>
  );
}
