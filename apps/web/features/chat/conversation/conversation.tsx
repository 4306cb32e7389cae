import { currentRunOf, type ThreadView } from "@roundtrip/harness/views";
import { type ReactNode, useState } from "react";
import { DemoBench } from "@/features/demo/demo-bench";
import { limits } from "../limits";
import { Earlier } from "./earlier";
import { Items } from "./items";
import { Line } from "./line";
import { RunProgress } from "./run-progress";

export function Conversation({ view }: { view: ThreadView }): ReactNode {
  const { items, runs } = view;
  const current = currentRunOf(runs);
  // Fixed on opening, since an item that moved from one list to the other would lose what the reader had unfolded.
  const [earlier] = useState(items.length > limits.itemsDrawnAtOnceMax ? items.length - limits.latestItemsDrawn : 0);
  return (
    <div role="log" aria-label="Conversation" className="flex flex-col gap-4">
      {earlier > 0 && <Earlier items={items.slice(0, earlier)} runs={runs} />}
      <Items items={items.slice(earlier)} runs={runs} />
      {current && <RunProgress run={current} view={view} />}
      <Line view={view} />
      <DemoBench view={view} />
    </div>
  );
}
