import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { limits } from "@/ui/limits";
import { type Outputs, useTRPC } from "@/ui/trpc";

export type BudgetList = Outputs["budgets"]["list"];
export type Budget = BudgetList["items"][number];

/** All budgets, kept fresh. For admins and reviewers. */
export function useBudgetList(enabled = true): UseQueryResult<BudgetList, unknown> {
  const options = { enabled, staleTime: 0, refetchInterval: limits.budgetsPollMs };
  return useQuery(useTRPC().budgets.list.queryOptions(undefined, options));
}
