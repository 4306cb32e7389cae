import { useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { limits } from "./limits";

export type Capacity = Outputs["runs"]["capacity"];

/** Why a run might be standing still. It is asked for only once `progress` has stayed the same for a while. */
export function useCapacity(progress: object): Capacity | null {
  const [stalled, setStalled] = useState<{ progress: object; at: number } | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setStalled({ progress, at: Date.now() }), limits.quietMs);
    return () => clearTimeout(timer);
  }, [progress]);

  const isQuiet = stalled?.progress === progress;
  const { data, dataUpdatedAt, isError } = useQuery({
    ...useTRPC().runs.capacity.queryOptions(),
    enabled: isQuiet,
    staleTime: 0,
    refetchInterval: limits.capacityPollMs,
  });
  // An answer from an earlier lull says nothing about this one.
  return isQuiet && data && !isError && dataUpdatedAt >= stalled.at ? data : null;
}
