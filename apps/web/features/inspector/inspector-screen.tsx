"use client";

import { useQuery, useQueryClient } from "@tanstack/react-query";
import { Hourglass } from "lucide-react";
import type { ReactNode } from "react";
import { LostThread } from "@/features/chat/lost-thread";
import { limits as uiLimits } from "@/ui/limits";
import { EmptyState } from "@/ui/states";
import { useTRPC } from "@/ui/trpc";
import { useSettled } from "@/ui/use-settled";
import { ContextChart } from "./context-chart";
import { Findings } from "./findings";
import { Header } from "./header";
import { Notices } from "./notices";
import { PhraseBox, Sightings } from "./phrase";
import { useSentOptions } from "./request/block";
import { RequestPane } from "./request/request-pane";
import { RunFallback } from "./run-fallback";
import { TimeSplit } from "./time-split";
import { Totals } from "./totals";
import { type Inspected, useInspected, useInspection } from "./use-inspection";
import { useView } from "./view";
import { Waterfall } from "./waterfall";

export function InspectorScreen({ runId }: { runId: string }): ReactNode {
  const inspected = useInspected(runId);
  return inspected.data ? <Inspector inspected={inspected.data} /> : <RunFallback query={inspected} />;
}

function Inspector({ inspected }: { inspected: Inspected }): ReactNode {
  const run = useInspection(inspected);
  const view = useView();
  const { trace, connection } = run;
  const { runId, requests } = trace;
  const selected = requests[(view.request ?? 0) - 1] ?? requests.at(-1);
  // Asked for as the drawing begins and not when it is done, so that the server works meanwhile.
  const sentOptions = useSentOptions({ runId, n: selected?.n ?? 0 });
  const queryClient = useQueryClient();
  if (selected && !queryClient.getQueryState(sentOptions.queryKey)) void queryClient.prefetchQuery(sentOptions);
  const phrase = useSettled(view.phrase.trim(), uiLimits.searchDelayMs);
  const options = useTRPC().runs.phrase.queryOptions({ runId, phrase });
  const sightings = useQuery({
    ...options,
    enabled: phrase !== "",
    refetchInterval: run.isLive && uiLimits.runsPollMs,
  });

  if (connection === "closed" || connection === "gone" || connection === "signedOut") {
    return <LostThread why={connection} />;
  }
  return (
    <div className="flex min-w-0 flex-1 flex-col overflow-y-auto">
      <Header run={run} />
      <Notices run={run} />
      <div className="grid grid-cols-1 lg:min-h-140 lg:flex-1 lg:grid-cols-[minmax(0,3fr)_minmax(26rem,2fr)] lg:grid-rows-[minmax(0,1fr)]">
        <div className="@container flex min-h-0 flex-col lg:border-r">
          <Totals run={run} />
          <Findings findings={run.findings} isLive={run.isLive} />
          <div className="flex shrink-0 flex-wrap items-center justify-between gap-2 border-b px-4 py-1.5">
            <h2 className="font-semibold">Waterfall</h2>
            <PhraseBox phrase={view.phrase} />
          </div>
          {phrase && <Sightings run={run} sightings={sightings} />}
          <Waterfall
            run={run}
            view={view}
            selected={selected?.n}
            heldBy={phrase ? sightings.data?.heldBy : undefined}
          />
        </div>
        <div className="@container flex min-h-0 flex-col max-lg:border-t">
          <TimeSplit trace={trace} />
          <ContextChart requests={requests} totals={run.totals} selected={selected?.n} />
          {selected ? (
            <RequestPane run={run} request={selected} view={view} />
          ) : (
            <EmptyState
              icon={Hourglass}
              title={run.isLive ? "No request yet" : "This run made no request"}
              description={run.isLive && "The first shows here as soon as it is saved."}
            />
          )}
        </div>
      </div>
    </div>
  );
}
