import type { ItemOf } from "@roundtrip/harness/views";
import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";

export function Move({ move: { budget, from, to, isOver } }: { move: ItemOf<"move"> }): ReactNode {
  return (
    <p className="flex gap-1.5 text-meta text-text-2 wrap-anywhere">
      <ArrowRightLeft aria-hidden className="mt-0.5 size-3 shrink-0" />
      {isOver
        ? `Back on ${to}: the budget “${budget}” no longer moves this thread to ${from}.`
        : `The budget “${budget}” has too little left for ${from}, so this thread moves to the cheaper ${to}.`}
    </p>
  );
}
