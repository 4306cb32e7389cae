import { useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Badge } from "@/ui/badge";
import { Button } from "@/ui/button";
import { statusOf } from "@/ui/errors";
import { formatDateTime } from "@/ui/format";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { RuleSummary } from "./rule-summary";
import type { Rule } from "./types";

interface RuleHistoryProps {
  name: string;
  current: number | undefined;
  onRestore(rule: Rule): void;
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

export function RuleHistory({ name, current, onRestore }: RuleHistoryProps): ReactNode {
  const cited = Number(useSearchParams().get("version"));
  const { data, error, isPending, refetch } = useQuery(useTRPC().rules.versions.queryOptions({ name }));
  if (isPending) return <ListSkeleton label="Loading the history" />;
  if (statusOf(error) === 404)
    return <EmptyState title="There is no rule of this name" description="Choose one from the list." />;
  if (!data) return <ErrorState title="The history did not load" error={error} onRetry={refetch} />;
  return (
    <ol aria-label="Versions" className="min-h-0 flex-1 overflow-y-auto">
      {data.map(({ version, at, rule }, index) => (
        <li
          key={version}
          ref={version === cited ? reveal : undefined}
          aria-current={version === cited || undefined}
          className="flex flex-col gap-2 border-b px-4 py-3 aria-[current]:bg-selected"
        >
          <div className="flex min-h-6 items-center gap-2">
            <h3 className="font-medium">{rule ? `Version ${version}` : "Removed"}</h3>
            <time dateTime={at} className="mr-auto text-meta text-text-3">
              {formatDateTime(at)}
            </time>
            {version === current && <Badge>In force</Badge>}
            {rule && version !== current && (
              <Button size="sm" onClick={() => onRestore(rule)}>
                Use as draft
              </Button>
            )}
          </div>
          {rule && <RuleSummary rule={rule} previous={data[index + 1]?.rule} />}
        </li>
      ))}
    </ol>
  );
}
