import { DateTime } from "luxon";
import { z } from "zod";
import type { Span } from "../ledger/windows";
import type { Organisation } from "../organisation/lookup";

export const Pace = z.object({
  isWorkingDay: z.boolean(),
  workingDaysLeft: z.int().describe("In this window, today included."),
  todayShare: z.number().describe("Today's part of what was left when today began. It is advice, and stops nothing."),
  spentToday: z.number(),
  runsOutOn: z.iso.date().nullable().describe("At the rate so far. Null if the budget lasts until its window ends."),
});
export type Pace = z.output<typeof Pace>;

/** A week or a month so far. Holds are left out, since most of each comes back. */
export interface Progress extends Span {
  limit: number;
  spent: number;
  spentToday: number;
  /** When the account first spent anything, in any window. The days before say nothing about its rate. */
  firstSpentAt: number;
}

interface Day {
  date: string;
  isWorking: boolean;
}

export function paceOf(progress: Progress, now: number, organisation: Organisation): Pace {
  const { limit, spent, spentToday } = progress;
  const today = dayAt(dateOf(now, organisation), organisation);
  const days = daysOf(progress, organisation);
  const ahead = days.filter(({ date }) => date >= today.date);
  const workingAhead = ahead.filter(({ isWorking }) => isWorking);
  // After the last working day there is nothing to save for, so the remaining days share the rest.
  const sharing = workingAhead.length > 0 ? workingAhead : ahead;
  const firstDay = dayAt(dateOf(Math.min(now, progress.firstSpentAt), organisation), organisation);
  const inUse = days.filter(({ date }) => date >= firstDay.date);
  const leftAtDawn = Math.max(0, limit - (spent - spentToday));
  return {
    isWorkingDay: today.isWorking,
    workingDaysLeft: workingAhead.length,
    todayShare: sharing[0]?.date === today.date ? Math.floor(leftAtDawn / sharing.length) : 0,
    spentToday,
    runsOutOn: spent >= limit ? today.date : lastDayCovered(progress, inUse, today),
  };
}

/** Supposes that each working day from now on, today included, spends what the average one has. */
function lastDayCovered({ limit, spent, spentToday }: Progress, days: Day[], today: Day): string | null {
  const working = days.filter(({ isWorking }) => isWorking);
  const past = working.filter(({ date }) => date < today.date).length;
  // Today is not over, so it may raise the average but not lower it.
  const rate = Math.max(
    (spent - spentToday) / Math.max(1, past),
    spent / Math.max(1, past + (today.isWorking ? 1 : 0)),
  );
  let expected = spent;
  for (const { date } of working.slice(past)) {
    expected += date === today.date ? Math.max(0, rate - spentToday) : rate;
    if (Math.floor(expected) > limit) return date;
  }
  return null;
}

function daysOf({ startsAt, endsAt }: Span, organisation: Organisation): Day[] {
  const first = dateOf(startsAt, organisation);
  const length = dateOf(endsAt, organisation).diff(first, "days").days;
  return Array.from({ length }, (_, days) => dayAt(first.plus({ days }), organisation));
}

/** The local date, moved to UTC, where every day is equally long. */
function dateOf(moment: number, { timeZone }: Organisation): DateTime {
  const { year, month, day } = DateTime.fromMillis(moment, { zone: timeZone });
  return DateTime.utc(year, month, day);
}

function dayAt(date: DateTime, { workingDays }: Organisation): Day {
  return { date: date.toISODate() ?? "", isWorking: workingDays.includes(date.weekday) };
}
