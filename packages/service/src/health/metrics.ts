import { Counter, Gauge, Registry } from "prom-client";
import { isSameSecret } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import { unlessAway } from "../platform/health";
import type { Service } from "../platform/service";
import { readHealth } from "./report";

/** All are the whole installation's, read from Postgres. So any one web process is scraped, and no worker. */
export async function readMetrics(service: Service, token: string): Promise<{ mediaType: string; text: string }> {
  const { metricsToken } = service.settings;
  if (!metricsToken)
    throw new ServiceError("not_found", "Metrics are off. Set ROUNDTRIP_METRICS_TOKEN to switch them on.");
  if (!isSameSecret(token, metricsToken)) {
    throw new ServiceError("unauthorized", "Send ROUNDTRIP_METRICS_TOKEN in the header `Authorization: Bearer TOKEN`.");
  }
  const registry = new Registry();
  await unlessAway(service, Promise.all([addHealth(service, registry), addSpending(service, registry)]));
  return { mediaType: registry.contentType, text: await registry.metrics() };
}

async function addHealth(service: Service, registry: Registry): Promise<void> {
  const { database, queue, runs, workers, providers, connectors } = await readHealth(service);
  const gauge = (name: string, help: string, ...labelNames: string[]): Gauge =>
    new Gauge({ name: `roundtrip_${name}`, help, labelNames, registers: [registry] });
  function gauges<Item extends { name: string }>(label: string, items: Item[]): Add<Item> {
    return (name, help, amountOf) => {
      const each = gauge(`${label}_${name}`, help, label);
      for (const item of items) each.labels(item.name).set(Number(amountOf(item)));
    };
  }

  const { longestQueuedSeconds, ...byStatus } = runs;
  const unfinished = gauge("runs", "Runs that have not ended.", "status");
  for (const [status, count] of Object.entries(byStatus)) unfinished.labels(status).set(count);
  gauge("longest_queued_seconds", "The longest that a run has now waited for a worker.").set(longestQueuedSeconds);
  gauge("workers", "Workers that are alive.").set(workers.length);
  const capacity = workers.reduce((sum, { concurrency }) => sum + concurrency, 0);
  gauge("worker_capacity", "Runs that they can drive at once.").set(capacity);
  gauge("queue_up", "1 if the queue answers.").set(Number(queue.answers));
  gauge("database_bytes", "The size of the database.").set(database.bytes);
  gauge("database_connections", "Connections to Postgres, by anyone.").set(database.connections);

  const ofProviders = gauges("provider", providers);
  ofProviders(
    "ready",
    "1 if it has a usable key and has not just answered 429.",
    (each) => !each.problem && !each.isResting,
  );
  ofProviders("failed_runs", "Runs of the last hour that ended on its errors.", (each) => each.failedRuns);
  const ofConnectors = gauges("connector", connectors);
  ofConnectors("ready", "1 if no problem is known.", (each) => !each.problem);
  ofConnectors("calls", "Its calls in the last hour.", (each) => each.calls);
  ofConnectors("failed_calls", "Those that ended in an error or with no answer.", (each) => each.failedCalls);
}

type Add<Item> = (name: string, help: string, amountOf: (item: Item) => number | boolean) => void;

async function addSpending({ db }: Service, registry: Registry): Promise<void> {
  const sums = await db.usageDay.groupBy({ by: ["model"], _sum: { requests: true, tokens: true, microUsd: true } });
  const counter = (name: string, help: string): Counter =>
    new Counter({ name: `roundtrip_${name}_total`, help, labelNames: ["model"], registers: [registry] });
  const requests = counter("requests", "Requests that were charged.");
  const tokens = counter("tokens", "Their prompts and replies.");
  const dollars = counter("cost_usd", "What they cost.");
  for (const { model, _sum } of sums) {
    requests.labels(model).inc(Number(_sum.requests));
    tokens.labels(model).inc(Number(_sum.tokens));
    dollars.labels(model).inc(Number(_sum.microUsd) / 1e6);
  }
}
