import cronstrue from "cronstrue";
import type { Outputs } from "@/ui/trpc";

export type Schedule = Outputs["schedules"]["get"];

export function timetableInWords(cron: string): string {
  try {
    return cronstrue.toString(cron.startsWith("@") ? cron : cron.toUpperCase(), { use24HourTimeFormat: true });
  } catch {
    return cron;
  }
}

/** On the schedule's own clock, which need not be the reader's. */
export function momentIn(timeZone: string, iso: string): string {
  const parts = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" } as const;
  const moment = new Date(iso);
  const year = moment.getFullYear() === new Date().getFullYear() ? undefined : "numeric";
  return new Intl.DateTimeFormat("en-GB", { ...parts, year, timeZone }).format(moment);
}
