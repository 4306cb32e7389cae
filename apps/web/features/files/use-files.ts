import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import { limits } from "@/features/chat/limits";
import { type Outputs, useTRPC } from "@/ui/trpc";

export type WorkspaceFile = Outputs["files"]["list"]["items"][number];

/** The workspace's files, read again whenever the journal says that they changed. */
export function useFiles(threadId: string, filesSeq = 0): UseQueryResult<WorkspaceFile[], unknown> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();

  useEffect(() => {
    if (filesSeq === 0) return;
    const timer = setTimeout(async () => {
      // Invalidating alone would settle for a first read that began before the change.
      await queryClient.cancelQueries(trpc.files.pathFilter());
      await queryClient.invalidateQueries(trpc.files.pathFilter());
    }, limits.filesSettleMs);
    return () => clearTimeout(timer);
  }, [filesSeq, queryClient, trpc]);

  return useQuery({
    ...trpc.files.list.queryOptions({ threadId, limit: limits.filesListedMax }),
    select: ({ items }) => items,
  });
}
