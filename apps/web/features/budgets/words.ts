import { readAmount, type TypedAmount } from "@roundtrip/harness/views";
import { formatCount, formatMicroUsd, formatMicroUsdBound, formatTokens } from "@/ui/format";
import { limits } from "@/ui/limits";
import type { Outputs } from "@/ui/trpc";

export type MyStanding = Outputs["budgets"]["mine"]["items"][number];
export type Standing = Omit<MyStanding, "myPausedRuns">;
export type Unit = Standing["unit"];
export type Window = Standing["window"];

/** People type dollars, and the service counts micro-dollars. */
export function scaleOf(unit: Unit): number {
  return unit === "usd" ? 1e6 : 1;
}

/** $5, $1.16, $0.25, $0.0062 or 12,000 tokens, from micro-dollars or tokens. What is left rounds down, and a need up. */
export function formatAmount(amount: number, unit: Unit, towards?: "up" | "down"): string {
  if (unit === "tokens") return formatCount(amount, "token");
  return (towards ? formatMicroUsdBound(amount, towards) : formatMicroUsd(amount))
    .replace(/(?<=\.\d\d)00$/, "")
    .replace(/\.00$/, "");
}

/** The amount of a budget or a top-up, in dollars or tokens. */
export function readBudgetAmount(typed: string, unit: Unit): TypedAmount {
  const read = readAmount(typed, unit);
  const max = limits.budgetMax[unit];
  if ("problem" in read || read.amount <= max) return read;
  return { problem: `The amount can be ${formatAmount(max * scaleOf(unit), unit)} at most.` };
}

/** Without the word "tokens", for the first of two amounts. */
export function formatFigure(amount: number, unit: Unit, towards?: "up" | "down"): string {
  return unit === "tokens" ? formatTokens(amount) : formatAmount(amount, unit, towards);
}

/** To follow "per". */
export const windowNames: Record<Window, string> = {
  "5h": "rolling 5 hours",
  day: "day",
  week: "week",
  month: "month",
};

/** To follow "spent". */
export const currentWindowNames: Record<Window, string> = {
  "5h": "in the last 5 hours",
  day: "today",
  week: "this week",
  month: "this month",
};

/** Each person in support: $5 per rolling 5 hours */
export function budgetSentence(budget: Pick<Standing, "scope" | "limit" | "toppedUp" | "unit" | "window">): string {
  return `${budget.scope}: ${formatAmount(budget.limit - budget.toppedUp, budget.unit)} per ${windowNames[budget.window]}`;
}

/** From 0 to 1. A budget of zero is used up from the start. */
export function spentShare({ spent, limit }: Pick<Standing, "spent" | "limit">): number {
  return spent >= limit ? 1 : spent / limit;
}

export type Level = "fine" | "low" | "usedUp";

export function levelOf(standing: Pick<Standing, "spent" | "limit">): Level {
  const share = spentShare(standing);
  if (share === 1) return "usedUp";
  return share >= limits.budgetWarnShare ? "low" : "fine";
}

export function resetInWords({ window, endsAt }: Pick<Standing, "window" | "endsAt">): string {
  return window === "5h" ? "Frees up 5 hours after each request" : `Resets ${formatZonedTime(endsAt)}`;
}

/** Mon, Mar 2, 12:00 AM GMT+1. The reader's time zone is named, since it may not be the organisation's. */
export function formatZonedTime(moment: string | number): string {
  const parts = { weekday: "short", month: "short", day: "numeric", hour: "numeric", minute: "2-digit" } as const;
  return new Date(moment).toLocaleString("en-US", { ...parts, timeZoneName: "short" });
}
