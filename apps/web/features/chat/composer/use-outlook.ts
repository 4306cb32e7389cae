import { currentRunOf, movedModelOf, type Outlook, type RunView } from "@roundtrip/harness/views";
import { useQuery } from "@tanstack/react-query";
import { useTRPC } from "@/ui/trpc";
import { limits } from "../limits";

export function useOutlook(threadId: string, enabled = true): Outlook | undefined {
  const options = { enabled, refetchInterval: limits.outlookPollMs };
  return useQuery(useTRPC().threads.outlook.queryOptions({ threadId }, options)).data;
}

/** The cheaper model that a budget has moved the thread to, until the budget has room again. */
export function useMovedModel(threadId: string, runs: readonly RunView[]): string | null {
  const moved = movedModelOf(runs);
  const outlook = useOutlook(threadId, moved !== null);
  return currentRunOf(runs) || outlook?.models.some(({ model }) => model === moved) ? moved : null;
}
