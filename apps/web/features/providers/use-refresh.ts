import { useQueryClient } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";

/** Agents and prices show the providers' models too. */
export function useRefresh(): () => Promise<unknown> {
  const [trpc, queryClient] = [useTRPC(), useQueryClient()];
  return () =>
    Promise.all(
      [trpc.providers, trpc.agents, trpc.prices].map((part) => queryClient.invalidateQueries(part.pathFilter())),
    );
}
