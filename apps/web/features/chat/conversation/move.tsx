import type { ItemOf } from "@roundtrip/harness/views";
import { ArrowRightLeft } from "lucide-react";
import type { ReactNode } from "react";

export function Move({ move }: { move: ItemOf<"move" | "switch"> }): ReactNode {
  return (
    <p className="flex gap-1.5 text-meta text-text-2 wrap-anywhere">
      <ArrowRightLeft aria-hidden className="mt-0.5 size-3 shrink-0" />
      {inWords(move)}
    </p>
  );
}

function inWords(move: ItemOf<"move" | "switch">): string {
  const { from, to } = move;
  if (move.kind === "switch") {
    return move.isFallback
      ? `${from} stays down, so this run goes on with the fallback, ${to}.`
      : `From here on, ${to} answers in the place of ${from}.`;
  }
  return move.isOver
    ? `Back on ${to}: the budget “${move.budget}” no longer moves this thread to ${from}.`
    : `The budget “${move.budget}” has too little left for ${from}, so this thread moves to the cheaper ${to}.`;
}
