import { DateTime } from "luxon";
import { z } from "zod";
import { figure } from "../config/fields";
import { type Span, spanOf, type When } from "../ledger/windows";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";

const presets = ["today", "7d", "30d", "90d", "week", "month", "last-month", "year"] as const;

export function day(field: string): z.ZodType<string, string> {
  const { usageYearMin: min, usageYearMax: max } = limits;
  const error = `"${field}" must be a date in the years ${min} to ${max}, such as 2026-03-01.`;
  return z.iso.date({ error, abort: true }).refine((text) => text >= `${min}` && text < `${max + 1}`, error);
}

export const RangeInput = z.object({
  range: z
    .enum(presets, `The "range" must be one of ${presets.join(", ")}.`)
    .optional()
    .describe("Without this or dates, the last 30 days. `week`, `month` and `year` are the current ones so far."),
  from: day("from").optional().describe("The first day, in the organisation's time zone."),
  to: day("to").optional().describe("The last day, which is included. Default: today."),
});

export const Range = z.object({ from: z.iso.date(), to: z.iso.date(), timeZone: z.string() });
export type Range = z.infer<typeof Range>;

export const Interval = z.enum(["day", "week", "month"], 'The "interval" must be day, week or month.');
export type Interval = z.infer<typeof Interval>;

/** Dates are counted in UTC, where every day is as long as the next. */
const dateOf = (day: string): DateTime => DateTime.fromISO(day, { zone: "utc" });
const textOf = (date: DateTime): string => date.toFormat("yyyy-MM-dd", { locale: "en-US" });
const daysIn = ({ from, to }: Range): number => dateOf(to).diff(dateOf(from), "days").days + 1;

export function rangeOf({ range, from, to }: z.output<typeof RangeInput>, { now, timeZone }: When): Range {
  const refusal = (message: string): ServiceError => new ServiceError("invalid_input", message);
  const today = textOf(DateTime.fromMillis(now, { zone: timeZone }));
  if (!from && !to) {
    const [first, last] = daysOf(range ?? "30d", dateOf(today));
    return { from: textOf(first), to: textOf(last), timeZone };
  }
  if (range) throw refusal('Give a "range", or "from" and "to", but not both.');
  if (!from) throw refusal('Give the first day too, as "from".');
  const given = { from, to: to ?? today, timeZone };
  if (given.from > given.to) throw refusal(`The first day, ${given.from}, is after the last, ${given.to}.`);
  if (daysIn(given) <= limits.usageDaysMax) return given;
  throw refusal(`A range can have at most ${figure(limits.usageDaysMax)} days, and this has ${figure(daysIn(given))}.`);
}

function daysOf(preset: (typeof presets)[number], today: DateTime): [DateTime, DateTime] {
  switch (preset) {
    case "today":
      return [today, today];
    case "7d":
    case "30d":
    case "90d":
      return [today.minus({ days: Number.parseInt(preset, 10) - 1 }), today];
    case "week":
    case "month":
    case "year":
      return [today.startOf(preset), today];
    case "last-month":
      return [today.startOf("month").minus({ months: 1 }), today.startOf("month").minus({ days: 1 })];
  }
}

export function momentsOf({ from, to, timeZone }: Range): Span {
  const span = (day: string): Span =>
    spanOf("day", { now: DateTime.fromISO(`${day}T12:00`, { zone: timeZone }).toMillis(), timeZone });
  return { startsAt: span(from).startsAt, endsAt: span(to).endsAt };
}

/** The shortest that leaves a chart readable. */
export function intervalFor(range: Range): Interval {
  const days = daysIn(range);
  if (days <= limits.usagePeriodsMax) return "day";
  return days <= limits.usagePeriodsMax * 7 ? "week" : "month";
}

/** The first and the last are cut to the range. */
export function periodsOf(range: Range, interval: Interval): { from: string; to: string }[] {
  const periods = [];
  const last = dateOf(range.to);
  for (let first = dateOf(range.from); first <= last; ) {
    const next = first.startOf(interval).plus({ [interval]: 1 });
    periods.push({ from: textOf(first), to: textOf(DateTime.min(next.minus({ days: 1 }), last)) });
    first = next;
  }
  return periods;
}
