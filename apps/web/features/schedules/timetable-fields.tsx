import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { TimeZoneField } from "@/features/budgets/time-zone-field";
import { Button } from "@/ui/button";
import { messageOf } from "@/ui/errors";
import { Field } from "@/ui/field";
import { CodeInput } from "@/ui/form-parts";
import { limits } from "@/ui/limits";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { momentIn, timetableInWords } from "./words";

interface Timetable {
  cron: string;
  timeZone: string;
}

const usual = {
  Hourly: "0 * * * *",
  Daily: "0 8 * * *",
  Weekdays: "0 8 * * mon-fri",
  Weekly: "0 8 * * mon",
  Monthly: "0 8 1 * *",
};

export function TimetableFields({
  cron,
  timeZone,
  onChange,
}: Timetable & { onChange(change: Partial<Timetable>): void }): ReactNode {
  const settled = useSettled(cron, limits.searchDelayMs);
  const preview = useQuery(useTRPC().schedules.preview.queryOptions({ cron: settled, timeZone }, { staleTime: 0 }));
  return (
    <div className="flex flex-col gap-2">
      <div className="grid gap-4 sm:grid-cols-2">
        <Field
          label="Timetable"
          hint="Minute, hour, day, month, weekday."
          error={preview.error ? messageOf(preview.error) : undefined}
        >
          <CodeInput value={cron} onChange={({ target }) => onChange({ cron: target.value })} />
        </Field>
        <TimeZoneField
          value={timeZone}
          hint="It follows daylight saving."
          onChange={(zone) => onChange({ timeZone: zone })}
        />
      </div>
      <div className="flex flex-wrap gap-1">
        {Object.entries(usual).map(([label, example]) => (
          <Button
            key={label}
            size="sm"
            aria-pressed={cron === example}
            className="aria-pressed:bg-selected"
            onClick={() => onChange({ cron: example })}
          >
            {label}
          </Button>
        ))}
      </div>
      <p role="status" className="min-h-9 text-meta text-text-3">
        {preview.data && (
          <>
            <span className="block text-text-2">{timetableInWords(settled.trim())}</span>
            Next: {preview.data.times.map((time) => momentIn(timeZone, time)).join(" · ")}
          </>
        )}
      </p>
    </div>
  );
}
