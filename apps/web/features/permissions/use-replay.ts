import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import { useTRPCClient } from "@/ui/trpc";
import { limits } from "./limits";
import type { Replay, Rule } from "./types";

export interface Replaying {
  days: number;
  /** Undefined while there is nothing to replay. */
  query: UseQueryResult<Replay> | undefined;
}

/** `name` is of the stored rule that the draft would replace. A null draft stands for removing it. */
export function useReplay(name: string | undefined, draft: Rule | null | undefined): Replaying {
  const client = useTRPCClient();
  const chosen = Number(useSearchParams().get("days"));
  const days = limits.replayPeriodsDays.find((period) => period === chosen) ?? limits.replayDaysDefault;
  // No verdict depends on these, so typing them starts no replay.
  const judged = draft && { ...draft, name: name ?? "draft", reason: undefined };
  const query = useQuery({
    queryKey: ["rule-replay", name, judged, days],
    queryFn: () => client.rules.replay.mutate({ name, draft: judged ?? null, days }),
    enabled: draft !== undefined,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { days, query: draft === undefined ? undefined : query };
}
