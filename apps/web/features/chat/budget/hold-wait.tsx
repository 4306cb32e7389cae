import type { RunView } from "@roundtrip/harness/views";
import { Clock } from "lucide-react";
import type { ReactNode } from "react";

export function HoldWait({ run }: { run: RunView }): ReactNode {
  return (
    <p role="status" className="flex gap-1.5 text-meta text-text-3 wrap-anywhere">
      <Clock aria-hidden className="mt-0.5 size-3 shrink-0" />
      Waiting its turn. {run.message}
    </p>
  );
}
