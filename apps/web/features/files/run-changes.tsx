import { useMutation, useQuery } from "@tanstack/react-query";
import { Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { useThread } from "@/features/chat/thread-context";
import { Button } from "@/ui/button";
import { Dialog } from "@/ui/dialog";
import { messageOf } from "@/ui/errors";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { FileDiff } from "./file-diff";
import { useRefreshFiles } from "./use-files";

const namedMax = 3;

export function RunChanges({ runId, onClose }: { runId: string; onClose(): void }): ReactNode {
  const changes = useQuery(useTRPC().files.runChanges.queryOptions({ runId }, { staleTime: 0 }));
  return (
    <Dialog open onOpenChange={onClose} title="What this run changed" className="max-w-3xl">
      {changes.isPending && <ListSkeleton label="Loading the changes" />}
      {changes.isError && <ErrorState error={changes.error} onRetry={changes.refetch} />}
      {changes.isSuccess && (
        <div className="flex flex-col gap-2">
          <Undo runId={runId} changes={changes.data} />
          {changes.data.files.map((file) => (
            <FileDiff key={file.path} file={file} isMade />
          ))}
          {changes.data.leftOut > 0 && (
            <Notice>It changed {formatCount(changes.data.leftOut, "more file")}, not shown here.</Notice>
          )}
          {changes.data.withheld && <Notice>It changed files that are not open to you. They are not shown.</Notice>}
        </div>
      )}
    </Dialog>
  );
}

function Undo({ runId, changes }: { runId: string; changes: Outputs["files"]["runChanges"] }): ReactNode {
  const { canWrite } = useThread();
  const undo = useMutation(useTRPC().files.undo.mutationOptions({ onSettled: useRefreshFiles() }));
  const { files, standing, changedSince, withheld } = changes;
  if (files.length === 0) return !withheld && <Notice>In the end, this run changed no file.</Notice>;

  const rest = changedSince.length - namedMax;
  const named = changedSince.slice(0, namedMax).join(", ") + (rest > 0 ? ` and ${formatCount(rest, "more file")}` : "");
  let words = standing > 0 ? "Undo puts each file back as it was before the run." : "These changes have been undone.";
  if (named) words = `Changed again since, or no longer mounted, and so not undone: ${named}.`;
  return (
    <>
      <div className="flex items-center gap-3 pb-1">
        <p role="status" className="min-w-0 flex-1 text-meta text-text-2 wrap-anywhere">
          {words}
        </p>
        {canWrite && standing > 0 && !withheld && (
          <Button loading={undo.isPending} onClick={() => undo.mutate({ runId, except: changedSince })}>
            <Undo2 />
            {named ? "Undo the rest" : "Undo"}
          </Button>
        )}
      </div>
      {undo.error && <Notice tone="wrong">{messageOf(undo.error)}</Notice>}
    </>
  );
}
