import { Hourglass, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatCount } from "@/ui/format";

export function HeldUp({ paused, waiting }: { paused: number; waiting: number }): ReactNode {
  return (
    <>
      {paused > 0 && (
        <Badge tone="waiting">
          <Pause aria-hidden />
          {formatCount(paused, "run")} paused
        </Badge>
      )}
      {waiting > 0 && (
        <Badge>
          <Hourglass aria-hidden />
          {formatCount(waiting, "run")} waiting
        </Badge>
      )}
    </>
  );
}
