"use client";

import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useMemo } from "react";
import { cn } from "@/ui/cn";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { GridSection } from "./grid-section";
import { RuleList } from "./rule-list";
import { RulePanel } from "./rule-panel";
import { TryDialog } from "./try-dialog";

/** The address holds the whole view. The panel is open while it has `rule` or `new`. */
export function PermissionsScreen(): ReactNode {
  const params = useSearchParams();
  const { data: overview, error, isPending, refetch } = useQuery(useTRPC().rules.overview.queryOptions());
  const rules = useMemo(() => new Map(overview?.rules.map(({ rule }) => [rule.name, rule])), [overview]);
  if (isPending) return <ListSkeleton label="Loading permissions" className="flex-1" />;
  if (!overview)
    return <ErrorState title="The permissions did not load" error={error} onRetry={refetch} className="flex-1" />;

  const name = params.get("rule") || undefined;
  const hasPanel = name !== undefined || params.has("new");
  return (
    <>
      <div className={cn("@container relative min-w-0 flex-1 overflow-y-auto", hasPanel && "max-lg:hidden")}>
        <div className="flex flex-col gap-6 p-4">
          <GridSection agents={overview.agents} rules={rules} />
          <RuleList rules={overview.rules} selected={name} />
        </div>
      </div>
      {hasPanel && <RulePanel key={name ?? `\n${params.get("new")}`} name={name} overview={overview} />}
      <TryDialog overview={overview} rules={rules} />
    </>
  );
}
