import type { ReactNode } from "react";
import { DemoBadge } from "@/features/agents/demo-badge";
import { Badge } from "@/ui/badge";

export function ModelLabel({ agent }: { agent: { model: string; isDemo: boolean } }): ReactNode {
  if (agent.isDemo) return <DemoBadge className="min-w-0 shrink overflow-hidden" />;
  return (
    <Badge title={agent.model} className="min-w-0 shrink">
      <span className="truncate">{agent.model.slice(agent.model.indexOf("/") + 1)}</span>
    </Badge>
  );
}
