import type { UseQueryResult } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Button } from "@/ui/button";
import { statusOf } from "@/ui/errors";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";

/** Stands in for a run that has not loaded. */
export function RunFallback({ query }: { query: UseQueryResult<unknown, unknown> }): ReactNode {
  if (!query.isError) return <ListSkeleton label="Loading the run" className="flex-1" />;
  if (statusOf(query.error) !== 404)
    return <ErrorState error={query.error} onRetry={query.refetch} className="flex-1" />;
  return (
    <EmptyState
      icon={SearchX}
      title="There is no such run"
      description="Its thread may have been deleted, or it may be someone else's and not shared with you."
      className="flex-1"
      action={
        <Button asChild>
          <Link href="/runs">All runs</Link>
        </Button>
      }
    />
  );
}
