import { DateTime } from "luxon";
import type { Window } from "../budgets/schema";

export const minuteMs = 60_000;
export const rollingMs = 5 * 60 * minuteMs;

/** A moment, in milliseconds since 1970, and the time zone by which its day, week and month are told. */
export interface When {
  now: number;
  timeZone: string;
}

export interface Span {
  startsAt: number;
  /** When all that has been spent so far has stopped counting. */
  endsAt: number;
}

/** Working one out through a time zone takes longer than reading its counters. */
const latestSpans = new Map<string, Readonly<Span>>();

/** Weeks begin on Monday. The rolling window moves by whole minutes, so a charge stays in it up to a minute longer. */
export function spanOf(window: Window, { now, timeZone }: When): Readonly<Span> {
  if (window === "5h") {
    const minute = Math.floor(now / minuteMs) * minuteMs;
    return { startsAt: minute - rollingMs, endsAt: minute + rollingMs + minuteMs };
  }
  const key = `${window} ${timeZone}`;
  const latest = latestSpans.get(key);
  if (latest && latest.startsAt <= now && now < latest.endsAt) return latest;
  const local = DateTime.fromMillis(now, { zone: timeZone });
  const next = local.endOf(window).plus({ hours: 6 });
  const span = { startsAt: firstMomentOf(local.startOf(window)), endsAt: firstMomentOf(next) };
  latestSpans.set(key, span);
  return span;
}

/** Where clocks go back from one to midnight, a day has two midnights, and begins at the earlier. */
function firstMomentOf(day: DateTime): number {
  return Math.min(
    ...day
      .startOf("day")
      .getPossibleOffsets()
      .map((midnight) => midnight.toMillis()),
  );
}
