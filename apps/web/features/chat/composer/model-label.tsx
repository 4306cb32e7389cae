import { ScrollText } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";

export function ModelLabel({ agent }: { agent: { model: string; isDemo: boolean } }): ReactNode {
  return (
    <Badge title={agent.model} className="min-w-0 shrink">
      {agent.isDemo && <ScrollText aria-hidden />}
      <span className="truncate">
        {agent.isDemo ? "Demo model (script)" : agent.model.slice(agent.model.indexOf("/") + 1)}
      </span>
    </Badge>
  );
}
