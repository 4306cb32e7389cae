import type { ReactNode } from "react";
import { DemoBadge } from "@/features/agents/demo-badge";
import { Badge } from "@/ui/badge";

interface ModelLabelProps {
  agent: { model: string; isDemo: boolean };
  children?: ReactNode;
}

export function ModelLabel({ agent, children }: ModelLabelProps): ReactNode {
  if (agent.isDemo) return <DemoBadge className="min-w-0 shrink overflow-hidden" />;
  const id = agent.model.slice(agent.model.indexOf("/") + 1);
  // Where there is little room, the word that all of a maker's models share goes first.
  const [family = ""] = /^[a-z]+-(?=[a-z])/.exec(id) ?? [];
  return (
    <Badge title={agent.model} className="min-w-0 shrink">
      <span className="truncate">
        <span className="@max-md:sr-only">{family}</span>
        {id.slice(family.length)}
      </span>
      {children}
    </Badge>
  );
}
