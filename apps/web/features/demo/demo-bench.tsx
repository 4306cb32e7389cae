import { isDemoTool, isForStandIn } from "@roundtrip/demo/names";
import type { ThreadView } from "@roundtrip/harness/views";
import type { ReactNode } from "react";
import { useThread } from "@/features/chat/thread-context";
import { Receipts } from "./receipts";
import { StandIn } from "./stand-in";

/** The world around the demo: the colleague who decides, and the systems that its actions reach. */
export function DemoBench({ view }: { view: ThreadView }): ReactNode {
  const { isMe } = useThread();
  const calls = view.items.flatMap((item) => (item.kind === "calls" ? item.calls : []));
  const actions = calls.filter(({ tool, action }) => action !== null && isDemoTool(tool));
  if (actions.length === 0) return null;

  const asked = actions.find(({ tool, ask }) => ask?.state === "open" && isForStandIn(tool, ask.asked.approvers))?.ask
    ?.asked;
  const isOwn = isMe(view.runs.find(({ id }) => id === asked?.runId)?.person);
  return (
    <aside aria-label="Demo" className="divide-y divide-dashed rounded-lg border border-control/45 border-dashed">
      {asked && isOwn && <StandIn key={asked.approvalId} approvalId={asked.approvalId} />}
      <Receipts actions={actions} />
    </aside>
  );
}
