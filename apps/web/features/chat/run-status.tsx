import type { RunStatus } from "@roundtrip/harness/journal";
import { Check, CircleAlert, CircleStop, Hand, Pause } from "lucide-react";
import type { ReactNode } from "react";
import type { Tone } from "@/ui/badge";
import { cn } from "@/ui/cn";
import { Spinner } from "@/ui/spinner";

export const runLooks: Record<RunStatus, { word: string; tone: Tone; icon: ReactNode }> = {
  queued: { word: "Queued", tone: "neutral", icon: <Spinner /> },
  running: { word: "Running", tone: "neutral", icon: <Spinner /> },
  waiting: { word: "Waiting for approval", tone: "waiting", icon: <Hand aria-hidden /> },
  paused: { word: "Paused", tone: "waiting", icon: <Pause aria-hidden /> },
  done: { word: "Done", tone: "neutral", icon: <Check aria-hidden /> },
  stopped: { word: "Stopped", tone: "neutral", icon: <CircleStop aria-hidden /> },
  failed: { word: "Failed", tone: "wrong", icon: <CircleAlert aria-hidden /> },
};

export function RunStatusLabel({ status, detail }: { status: RunStatus; detail?: string }): ReactNode {
  const { word, tone, icon } = runLooks[status];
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
