import { type UseMutationResult, useMutation, useQueryClient } from "@tanstack/react-query";
import type { Thread } from "@/features/chat/thread-context";
import { useTRPC, useTRPCClient } from "@/ui/trpc";

export type Share = Thread["shares"][number];

type ShareChange = { level: Share["level"]; to: Omit<Share, "level">[] } | { remove: Share };

export function useShareChange(threadId: string): UseMutationResult<unknown, Error, ShareChange> {
  const trpc = useTRPC();
  const { threads } = useTRPCClient();
  const queryClient = useQueryClient();
  return useMutation({
    mutationFn(change: ShareChange): Promise<unknown> {
      if ("remove" in change) return threads.unshare.mutate({ threadId, [change.remove.kind]: change.remove.name });
      const named = (kind: Share["kind"]) => change.to.filter((to) => to.kind === kind).map(({ name }) => name);
      return threads.share.mutate({ threadId, level: change.level, people: named("person"), groups: named("group") });
    },
    // Also after a refusal, which may come of a change in another tab.
    onSettled: () => queryClient.invalidateQueries(trpc.threads.pathFilter()),
  });
}
