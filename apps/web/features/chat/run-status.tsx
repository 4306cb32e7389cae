import type { RunStatus } from "@roundtrip/harness/journal";
import { Check, CircleAlert, CircleStop, GitFork, Hand, Hourglass, Pause } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { Spinner } from "@/ui/spinner";

interface Look {
  word: string;
  tone: Tone;
  icon: ReactNode;
}

interface RunState {
  status: RunStatus;
  reason?: string | null;
}

const looks: Record<RunStatus, Look> = {
  queued: { word: "Queued", tone: "neutral", icon: <Spinner /> },
  running: { word: "Running", tone: "neutral", icon: <Spinner /> },
  waiting: { word: "Waiting for approval", tone: "waiting", icon: <Hand aria-hidden /> },
  paused: { word: "Paused", tone: "waiting", icon: <Pause aria-hidden /> },
  done: { word: "Done", tone: "neutral", icon: <Check aria-hidden /> },
  stopped: { word: "Stopped", tone: "neutral", icon: <CircleStop aria-hidden /> },
  failed: { word: "Failed", tone: "wrong", icon: <CircleAlert aria-hidden /> },
};

/** It passes by itself, so it calls for nobody's attention. */
const holdLook: Look = { word: "Waiting for budget", tone: "neutral", icon: <Hourglass aria-hidden /> };

export function lookOf({ status, reason }: RunState): Look {
  if (reason === "subagents") return { word: "Waiting for subagents", tone: "neutral", icon: <Spinner /> };
  if (reason === "forked") return { word: "Forked here", tone: "neutral", icon: <GitFork aria-hidden /> };
  return status === "waiting" && reason === "hold" ? holdLook : looks[status];
}

export function RunStatusLabel({ detail, ...state }: RunState & { detail?: string }): ReactNode {
  const { word, tone, icon } = lookOf(state);
  return (
    <span
      className={cn(
        "flex min-w-0 items-center gap-1 text-meta text-text-3 [&_svg]:size-3 [&_svg]:shrink-0",
        tone === "waiting" && "text-waiting",
        tone === "wrong" && "text-wrong",
      )}
    >
      {icon}
      <span className="truncate">{detail ? `${word} · ${detail}` : word}</span>
    </span>
  );
}
