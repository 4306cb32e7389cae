"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Fact } from "@/ui/facts";
import { Section } from "@/ui/form-parts";
import { formatBytes, formatCount, formatDuration } from "@/ui/format";
import { Notice } from "@/ui/notice";
import { ErrorState, ListSkeleton } from "@/ui/states";
import { type Outputs, useTRPC } from "@/ui/trpc";
import { Connectors, Providers } from "./outside";

const pollMs = 5_000;
const slowQueueSeconds = 30;

const engines: Record<string, string> = {
  bubblewrap: "The machine's own programs, in a sandbox with no network.",
  "just-bash":
    "A built-in bash with Python and SQLite, in a process of its own. It runs none of the machine's programs.",
};

export function HealthScreen(): ReactNode {
  const health = useQuery(useTRPC().health.queryOptions(undefined, { refetchInterval: pollMs }));
  if (health.isPending) return <ListSkeleton label="Loading the system's health" className="flex-1" />;
  if (health.isError) return <ErrorState error={health.error} onRetry={health.refetch} className="flex-1" />;
  const { database, queue, runs, workers, providers, connectors } = health.data;
  return (
    <div className="min-w-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-reading flex-col gap-6 px-4 py-6">
        <h1 className="font-semibold text-heading">Health</h1>
        {!queue.answers && (
          <Notice tone="wrong">The queue in {queue.store} does not answer, so no new run can start.</Notice>
        )}
        {workers.length === 0 && (
          <Notice tone="wrong">No worker is alive. Runs wait in the queue until one starts.</Notice>
        )}
        {workers.length > 0 && runs.longestQueuedSeconds > slowQueueSeconds && (
          <Notice tone="waiting">
            A run has waited {formatDuration(runs.longestQueuedSeconds * 1000)} for a worker. Start another, or raise
            ROUNDTRIP_CONCURRENCY.
          </Notice>
        )}
        <dl className="divide-y rounded-lg border">
          <Fact term="Database">
            Postgres {database.version}, {formatBytes(database.bytes)}, {database.connections} of{" "}
            {database.connectionsMax} connections
          </Fact>
          <Fact term="Queue">In {queue.store}</Fact>
          <Fact term="Runs">
            {runs.running} running, {runs.queued} queued, {runs.waiting} waiting, {runs.paused} paused
          </Fact>
        </dl>
        <Providers providers={providers} />
        <Connectors connectors={connectors} />
        {workers.length > 0 && (
          <Section
            title={formatCount(workers.length, "worker")}
            hint="Each finds out for itself which shell engine works where it runs."
          >
            {workers.map((worker) => (
              <Worker key={worker.id} worker={worker} />
            ))}
          </Section>
        )}
      </div>
    </div>
  );
}

function Worker({ worker }: { worker: Outputs["health"]["workers"][number] }): ReactNode {
  const { host, concurrency, shell, shellFallbackReason } = worker;
  return (
    <dl className="divide-y rounded-lg border">
      <Fact term="Machine">{host}</Fact>
      <Fact term="Capacity">{formatCount(concurrency, "run")} at once</Fact>
      <Fact term="Shell">
        <p className="font-medium font-mono">{shell}</p>
        <p className="text-text-2">{engines[shell]}</p>
        {shellFallbackReason && (
          <p className="mt-1 text-meta text-text-3">bubblewrap is not in use: {shellFallbackReason}</p>
        )}
      </Fact>
    </dl>
  );
}
