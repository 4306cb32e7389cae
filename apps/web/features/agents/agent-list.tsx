"use client";

import { useQuery } from "@tanstack/react-query";
import { Bot } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { usePerson } from "@/features/shell/person";
import { cn } from "@/ui/cn";
import { DraftMark } from "@/ui/form-drafts";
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
        <Link
          key={name}
          href={agentPath(name)}
          prefetch={false}
          aria-current={name === selected ? "page" : undefined}
          className={cn(
            "flex flex-col gap-0.5 rounded-md p-2 hover:bg-selected/60",
            chosen ? "aria-[current]:bg-selected" : "md:aria-[current]:bg-selected",
          )}
        >
          <span className="flex items-center gap-2">
            <span className="flex-1 truncate font-medium">{name}</span>
            <DraftMark drafts={drafts} name={name} />
            <span className="text-meta text-text-3 tabular-nums">v{version}</span>
          </span>
          <span className="truncate text-meta text-text-3">{modelLabel(model)}</span>
        </Link>
      ))}
    </nav>
  );
}
