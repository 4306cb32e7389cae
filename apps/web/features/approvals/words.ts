import type { ActionOutcome, CallStatus } from "@roundtrip/harness/journal";
import type { Tone } from "@/ui/badge";
import { formatCount } from "@/ui/format";
import type { Approval } from "./queries";

const either = new Intl.ListFormat("en", { type: "disjunction" });

/** finance or legal */
export function anyOf(groups: readonly string[]): string {
  return either.format(groups);
}

/** 3 days, 5 hours, 1 minute */
export function formatTimeLeft(ms: number): string {
  const hours = ms / 3_600_000;
  if (hours >= 48) return formatCount(Math.round(hours / 24), "day");
  return hours >= 1
    ? formatCount(Math.floor(hours), "hour")
    : formatCount(Math.max(1, Math.floor(hours * 60)), "minute");
}

const statusLabels = {
  pending: { word: "Waiting", tone: "waiting" },
  approved: { word: "Approved", tone: "environment" },
  denied: { word: "Denied", tone: "wrong" },
  expired: { word: "Expired", tone: "neutral" },
  superseded: { word: "Rule changed", tone: "neutral" },
  withdrawn: { word: "Withdrawn", tone: "neutral" },
} as const satisfies Record<string, { word: string; tone: Tone }>;

export function labelOf({ status, refusal }: Pick<Approval, "status" | "refusal">): { word: string; tone: Tone } {
  return refusal ? { word: "Approved, but did not run", tone: "wrong" } : statusLabels[status];
}

interface Fate {
  word: string;
  /** It has taken effect, or still may. */
  counts: boolean;
}

/** What became of a call, for someone who needs to know whether it took effect. */
export function fateOf({ status, action }: { status: CallStatus; action?: ActionOutcome | null }): Fate {
  if (status === "unknown" && action === "done") return { word: "Done", counts: true };
  if (status === "unknown" && action === "not_started") return { word: "Did not happen", counts: false };
  const fates: Record<CallStatus, Fate> = {
    pending: { word: "Not run yet", counts: true },
    asking: { word: "Waits for approval", counts: true },
    running: { word: "Running", counts: true },
    ok: { word: "Done", counts: true },
    error: action === "done" ? { word: "Answered with an error", counts: true } : { word: "Failed", counts: false },
    denied: { word: "Denied", counts: false },
    stopped: { word: "Stopped", counts: false },
    unknown: { word: "Outcome unknown", counts: true },
  };
  return fates[status];
}
