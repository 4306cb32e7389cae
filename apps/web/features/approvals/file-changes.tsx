import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FileDiff } from "@/features/files/file-diff";
import { formatCount } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { Skeleton } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { limits } from "./limits";
import { LoadFailure } from "./load-failure";
import type { Approval } from "./queries";

/** Whether the changes on screen show every line that the call would write. */
export function useShowsWholeDiff(approval: Approval | undefined): boolean {
  const enabled = approval?.status === "pending" && approval.changesFiles;
  const { data } = useQuery(useTRPC().approvals.changes.queryOptions({ approvalId: approval?.id ?? "" }, { enabled }));
  const diff = enabled ? data?.files[0]?.diff : undefined;
  return diff?.kind === "text" && !diff.isCut && diff.hunks.length > 0;
}

/** What an open call would do to the files as they are now. */
export function FileChanges({ approvalId }: { approvalId: string }): ReactNode {
  const options = { refetchInterval: limits.evidencePollMs };
  const query = useQuery(useTRPC().approvals.changes.queryOptions({ approvalId }, options));
  if (query.isPending) return <Skeleton className="h-16" />;
  if (query.data === undefined) return <LoadFailure what="The changes" query={query} />;
  if (query.data === null) return null;

  const { files, leftOut, withheld, problem } = query.data;
  return (
    <section aria-label="File changes" className="flex flex-col gap-2">
      {problem && <Notice tone="waiting">No changes can be shown for the files as they are now: {problem}</Notice>}
      {files.map((file) => (
        <FileDiff key={file.path} file={file} />
      ))}
      {leftOut > 0 && <Notice>The call changes {formatCount(leftOut, "more file")}, not shown here.</Notice>}
      {withheld && <Notice tone="waiting">The call touches files that you may not read. They are not shown.</Notice>}
    </section>
  );
}
