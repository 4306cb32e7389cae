import { useQueryClient } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";

export function useRefresh(): () => Promise<unknown> {
  const [trpc, queryClient] = [useTRPC(), useQueryClient()];
  return () =>
    Promise.all([trpc.schedules, trpc.threads].map((part) => queryClient.invalidateQueries(part.pathFilter())));
}
