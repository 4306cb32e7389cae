import { useQuery } from "@tanstack/react-query";
import { FileDiff } from "lucide-react";
import type { ReactNode } from "react";
import { setPanelState } from "@/features/chat/panel-state";
import { Badge } from "@/ui/badge";
import { formatCount, formatDateTime } from "@/ui/format";
import { EmptyState, ErrorState, ListSkeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";

export function ChangeList({ threadId }: { threadId: string }): ReactNode {
  const changes = useQuery(useTRPC().files.changes.queryOptions({ threadId }));
  if (changes.isPending) return <ListSkeleton label="Loading changes" />;
  if (!changes.data) return <ErrorState error={changes.error} onRetry={changes.refetch} />;
  if (changes.data.items.length === 0) {
    const description = "When a run writes, moves or deletes files, you can see here what it did, and undo it.";
    return (
      <EmptyState icon={FileDiff} title="No run has changed a file" description={description} className="flex-1" />
    );
  }
  return (
    <ul aria-label="Runs that changed files" className="min-h-0 flex-1 overflow-y-auto p-2">
      {changes.data.items.map(({ runId, changedAt, files, firstPaths, isUndone }) => (
        <li key={runId}>
          <button
            type="button"
            onClick={() => setPanelState({ changes: runId })}
            className="flex w-full flex-col gap-0.5 rounded-md p-2 text-left -outline-offset-2 hover:bg-selected"
          >
            <span className="flex w-full items-center gap-2">
              <span className="font-medium">{formatCount(files, "file")} changed</span>
              {isUndone && <Badge>Undone</Badge>}
              <span className="ml-auto text-meta text-text-3">{formatDateTime(changedAt)}</span>
            </span>
            <span className="w-full truncate text-meta text-text-3">
              {firstPaths.map((path) => path.slice(path.lastIndexOf("/") + 1)).join(", ")}
              {files > firstPaths.length && ", …"}
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
}
