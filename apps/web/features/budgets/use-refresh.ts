import { useQueryClient } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";

/** Reads again all that a change to a budget, an appeal or a top-up affects. */
export function useRefresh(): () => Promise<unknown> {
  const { appeals, budgets, topUps } = useTRPC();
  const queryClient = useQueryClient();
  const filters = [appeals.pathFilter(), budgets.pathFilter(), topUps.pathFilter()];
  return () => Promise.all(filters.map((filter) => queryClient.invalidateQueries(filter)));
}
