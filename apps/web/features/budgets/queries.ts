import { type UseQueryResult, useQuery, useQueryClient } from "@tanstack/react-query";
import { limits } from "@/ui/limits";
import { type Outputs, useTRPC } from "@/ui/trpc";

export type BudgetList = Outputs["budgets"]["list"];
export type Budget = BudgetList["items"][number];

/** All budgets, kept fresh. For admins and reviewers. */
export function useBudgetList(enabled = true): UseQueryResult<BudgetList, unknown> {
  const options = { enabled, staleTime: 0, refetchInterval: limits.budgetsPollMs };
  return useQuery(useTRPC().budgets.list.queryOptions(undefined, options));
}

export function useRefresh(): () => Promise<void> {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  return () => queryClient.invalidateQueries(trpc.budgets.pathFilter());
}
