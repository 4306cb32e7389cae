import { CronExpressionParser } from "cron-parser";
import { DateTime } from "luxon";
import { z } from "zod";
import { limits } from "../limits";
import { TimeZone } from "../organisation/schema";

const form = "A timetable has five fields: minute, hour, day of the month, month and weekday, as in 0 8 * * mon-fri.";

const Cron = z
  .string(form)
  .max(limits.cronCharsMax, `A timetable can have at most ${limits.cronCharsMax} characters.`)
  .transform((typed) => typed.trim().replace(/\s+/g, " ").toLowerCase())
  .superRefine((cron, context) => {
    const problem = problemOf(cron);
    if (problem) context.addIssue(problem);
  });

export const Timetable = z.object({
  cron: Cron.describe("Five fields, such as `0 8 * * mon-fri`, or `@hourly`, `@daily`, `@weekly` or `@monthly`."),
  timeZone: TimeZone.describe("An IANA name, such as `Europe/Berlin`."),
});
export type Timetable = z.output<typeof Timetable>;

function problemOf(cron: string): string | null {
  // The parser would also take seconds, and fill in fields that are missing.
  if (!/^@(hourly|daily|weekly|monthly|yearly)$|^([\w*,/#?-]+ ){4}[\w*,/#?-]+$/.test(cron)) return form;
  try {
    timesAfter({ cron, timeZone: "UTC" }, Date.UTC(2000, 0), 1);
    return null;
  } catch (error) {
    const said = error instanceof Error ? error.message.replace(/\.$/, "") : "";
    return /loop limit|day of month/i.test(said)
      ? "That timetable names a day that never comes."
      : `${form} This one fails: ${said}.`;
  }
}

export function timesAfter({ cron, timeZone }: Timetable, now: number, count: number): Date[] {
  // The parser knows `l`, for the last day, only in upper case.
  const expression = cron.startsWith("@") ? cron : cron.toUpperCase();
  const times = CronExpressionParser.parse(expression, { currentDate: now, tz: timeZone, hashSeed: cron });
  // One that runs every hour goes on doing so through the hour that the clocks repeat.
  const isHourly = times.fields.hour.values.length === 24;
  const found: Date[] = [];
  while (found.length < count) {
    const time = times.next().toDate();
    if (isHourly || !isRepeated(time, timeZone)) found.push(time);
  }
  return found;
}

/** The clocks have gone back, and have shown this time already. */
function isRepeated(time: Date, zone: string): boolean {
  return DateTime.fromJSDate(time, { zone })
    .getPossibleOffsets()
    .some((other) => other.toMillis() < time.getTime());
}

export function nextTime(timetable: Timetable, now: number): Date | null {
  return timesAfter(timetable, now, 1)[0] ?? null;
}
