import { useMutation } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type FormEvent, type ReactNode, useState } from "react";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { FormFooter } from "@/ui/form-footer";
import { Checkbox, Section } from "@/ui/form-parts";
import { setSearchParams } from "@/ui/search-params";
import { useTRPC } from "@/ui/trpc";
import type { BudgetList } from "./queries";
import { TimeZoneField } from "./time-zone-field";
import { useRefresh } from "./use-refresh";

type Organisation = Pick<BudgetList, "timeZone" | "workingDays">;

const weekdays = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

function close(): void {
  setSearchParams({ calendar: null });
}

export function Calendar({ timeZone, workingDays }: Organisation): ReactNode {
  const change = (
    <Button aria-label="Change the calendar" onClick={() => setSearchParams({ calendar: "1" })}>
      Change
    </Button>
  );
  return (
    <Section title="Calendar" hint="When budgets reset, and the days over which they are paced." action={change}>
      <dl className="grid grid-cols-[auto_1fr] gap-x-6 gap-y-2 rounded-lg border px-3 py-2.5 [&_dt]:text-text-3">
        <dt>Time zone</dt>
        <dd className="wrap-anywhere">{timeZone}</dd>
        <dt>Working days</dt>
        <dd>{workingDays.map((day) => weekdays[day - 1]).join(", ")}</dd>
      </dl>
      <Dialog
        open={useSearchParams().has("calendar")}
        onOpenChange={close}
        title="Calendar"
        description="A new time zone moves the current windows at once, and with them what counts as spent."
      >
        <CalendarForm timeZone={timeZone} workingDays={workingDays} />
      </Dialog>
    </Section>
  );
}

function CalendarForm(stored: Organisation): ReactNode {
  const [timeZone, setTimeZone] = useState(stored.timeZone);
  const [workingDays, setWorkingDays] = useState(stored.workingDays);
  const refresh = useRefresh();
  const save = useMutation(useTRPC().organisation.save.mutationOptions({ onSuccess: () => refresh().then(close) }));

  function submit(event: FormEvent): void {
    event.preventDefault();
    save.mutate({ timeZone, workingDays });
  }

  function setWorking(day: number, isWorking: boolean): void {
    setWorkingDays(isWorking ? [...workingDays, day] : workingDays.filter((other) => other !== day));
  }

  return (
    <form onSubmit={submit} className="flex flex-col gap-4">
      <TimeZoneField value={timeZone} onChange={setTimeZone} />
      <fieldset>
        <legend className="mb-1.5 font-medium">Working days</legend>
        <div className="flex flex-wrap gap-x-4 gap-y-2">
          {weekdays.map((label, index) => (
            <Checkbox
              key={label}
              label={label}
              checked={workingDays.includes(index + 1)}
              onChange={(checked) => setWorking(index + 1, checked)}
            />
          ))}
        </div>
        <p className="mt-1.5 text-meta text-text-3">They only shape the pace. People can spend on any day.</p>
      </fieldset>
      <FormFooter saving={save} onCancel={close} />
    </form>
  );
}
