"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { DraftMark } from "@/ui/form-drafts";
import { ListLink } from "@/ui/list-link";
import { agentPath } from "@/ui/paths";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { drafts } from "./drafts";
import { modelLabel } from "./model-label";

interface AgentListProps {
  selected: string | undefined;
  /** False when the selection is only the default, which a phone does not show. */
  chosen: boolean;
}

export function AgentList({ selected, chosen }: AgentListProps): ReactNode {
  const isAdmin = usePerson().role === "admin";
  const agents = useQuery(useTRPC().agents.list.queryOptions());
  if (agents.isPending) return <ListSkeleton label="Loading agents" />;
  if (!agents.data) return <ErrorState title="The agents did not load" error={agents.error} onRetry={agents.refetch} />;
  if (agents.data.length === 0) {
    const next = isAdmin
      ? "Connect a model, and you get an Assistant to start from."
      : "Ask an admin to create one, or to add you to its group.";
    return <EmptyState icon={Bot} title="No agents yet" description={next} />;
  }
  return (
    <nav aria-label="Agents" className="flex flex-col gap-0.5 px-2 py-1">
      {agents.data.map(({ name, version, model }) => (
        <ListLink
          key={name}
          href={agentPath(name)}
          name={name}
          isCurrent={name === selected}
          isChosen={chosen}
          mark={<DraftMark drafts={drafts} name={name} />}
          aside={`v${version}`}
          detail={modelLabel(model)}
        />
      ))}
    </nav>
  );
}
