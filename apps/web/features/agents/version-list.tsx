import Link from "next/link";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { formatDateTime, formatRelativeTime } from "@/ui/format";
import { agentPath } from "@/ui/paths";
import { type Agent, type AgentVersion, changedParts, toValues } from "./agent-values";

export function VersionList({ agent, shown, onPick }: { agent: Agent; shown: number; onPick?(): void }): ReactNode {
  const versions = agent.versions.toSorted((a, b) => b.version - a.version);
  return (
    <nav aria-label="Versions" className="flex min-h-0 flex-col gap-0.5 overflow-y-auto p-2">
      {versions.map((entry, index) => (
        <Link
          key={entry.version}
          href={agentPath(agent.name, entry.version === agent.version ? undefined : entry.version)}
          prefetch={false}
          aria-current={entry.version === shown ? "page" : undefined}
          onClick={onPick}
          className="flex flex-col gap-0.5 rounded-md p-2 hover:bg-selected/60 aria-[current]:bg-selected"
        >
          <span className="flex items-center gap-2">
            <span className="font-medium tabular-nums">Version {entry.version}</span>
            {entry.version === agent.version && <Badge className="border bg-bg">Current</Badge>}
            <span title={formatDateTime(entry.createdAt)} className="ml-auto whitespace-nowrap text-meta text-text-3">
              {formatRelativeTime(entry.createdAt)}
            </span>
          </span>
          <span className="text-meta text-text-3">{summarize(entry, versions[index + 1])}</span>
        </Link>
      ))}
    </nav>
  );
}

function summarize(entry: AgentVersion, previous: AgentVersion | undefined): string {
  if (!previous) return entry.version === 1 ? "Created" : "Oldest version shown";
  const parts = changedParts(toValues("", previous.definition), toValues("", entry.definition));
  return parts.length > 0 ? `Changed ${parts.join(", ")}` : "Saved again";
}
