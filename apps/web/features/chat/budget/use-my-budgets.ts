import type { RunView } from "@roundtrip/harness/views";
import { useQuery, useQueryClient } from "@tanstack/react-query";
import { useEffect } from "react";
import type { MyStanding } from "@/features/budgets/words";
import { useTRPC } from "@/ui/trpc";
import { limits } from "../limits";

/** Empty until they have loaded. The chat works without them, so a failure shows nothing. */
export function useMyBudgets(): MyStanding[] {
  const options = { refetchInterval: limits.budgetsPollMs };
  return useQuery(useTRPC().budgets.mine.queryOptions(undefined, options)).data?.items ?? [];
}

/** The thread's stream knows first when a request has been charged, or a run has been given room. */
export function useRefreshBudgets(run: RunView | undefined): void {
  const trpc = useTRPC();
  const queryClient = useQueryClient();
  const news = run && `${run.id} ${run.status} ${run.requests.findLastIndex(({ outcome }) => outcome)}`;
  useEffect(() => {
    if (!news) return;
    void queryClient.invalidateQueries(trpc.budgets.mine.queryFilter());
    void queryClient.invalidateQueries(trpc.appeals.mine.queryFilter());
  }, [news, queryClient, trpc]);
}
