import {
  type Finding,
  findingsOf,
  foldTrace,
  type Trace,
  type TraceTotals,
  totalsOfTrace,
} from "@roundtrip/harness/inspect";
import { isUnfinished } from "@roundtrip/harness/views";
import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Connection } from "@/features/chat/follow-thread";
import { useFolded } from "@/features/chat/use-thread-view";
import { type Outputs, useTRPC } from "@/ui/trpc";

export type Inspected = Outputs["runs"]["inspect"];

export interface Inspection extends Omit<Inspected, "trace"> {
  trace: Trace;
  totals: TraceTotals;
  findings: Finding[];
  isLive: boolean;
  connection: Connection;
}

/** Read afresh on each visit, and never again during it: from then on the stream has the news. */
export function useInspected(runId: string): UseQueryResult<Inspected, unknown> {
  return useQuery(useTRPC().runs.inspect.queryOptions({ runId }, { staleTime: Number.POSITIVE_INFINITY, gcTime: 0 }));
}

/** Keeps a run up to date until it ends. Remount for another run. */
export function useInspection(inspected: Inspected): Inspection {
  const { trace: start, thread } = inspected;
  const { view, connection } = useFolded<Trace>(thread.id, start, foldTrace, isUnfinished(start));
  const trace = view ?? start;
  const { requests, calls, compactions, status } = trace;
  const totals = useMemo(() => totalsOfTrace({ requests, calls }), [requests, calls]);
  const findings = useMemo(
    () => findingsOf({ requests, calls, compactions, status }),
    [requests, calls, compactions, status],
  );
  return { ...inspected, trace, totals, findings, isLive: isUnfinished(trace), connection };
}
