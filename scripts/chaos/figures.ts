import type { Evidence } from "./audit/audit";
import { eventsOf } from "./audit/evidence";
import { limits } from "./limits";
import type { Api } from "./scenario/api";

/** What a check went through, one line for each topic. */
export function figuresOf(evidence: Evidence, apis: Api[], leaseMs: number): Record<string, string> {
  const { dossiers, requests, bill, accounts, arrivals, seen } = evidence;
  const events = dossiers.flatMap((dossier) => dossier.events);
  const runs = dossiers.flatMap((dossier) => dossier.runs);
  const failures = runs.filter(({ status }) => status === "failed").map(({ message }) => message ?? "");
  const outcomes = runs.flatMap(({ actions }) => actions.map(({ outcome }) => outcome.replace("_", " ")));
  const recorded = dossiers.flatMap(({ requestHashes }) => requestHashes).length;
  const repeats = arrivals.length - new Set(arrivals.map(({ reference }) => reference)).size;
  const estimates = dossiers.flatMap(({ charges }) => charges).filter(({ estimated }) => estimated).length;
  const retried = (why: keyof Api["retries"]): number => apis.reduce((sum, { retries }) => sum + retries[why], 0);

  return {
    runs: `${dossiers.length}, and ${runs.length - dossiers.length} after a stop: ${tally(runs.map(({ status }) => status))}`,
    ...(failures.length > 0 && { failures: tally(failures) }),
    requests: `${requests.length} received, ${recorded} on record`,
    money: `${dollars(bill.microUsd)} billed, ${dollars(accounts.books.charged.microUsd)} charged with ${estimates} estimates, last cap ${dollars(accounts.capMicroUsd)}`,
    "broken off": tally(eventsOf(events, "request.failed").map(({ failure }) => failure.kind)),
    actions: `${tally(outcomes)}; ${repeats} sent again under the same key`,
    approvals: tally(eventsOf(events, "call.decided").map(({ decision }) => decision)),
    takeovers: describeTakeovers(seen.takeoverMs, leaseMs + limits.takeoverMarginMs),
    events: String(events.length),
    "API retries": `${retried("unavailable")} after a 503, ${retried("broken")} after a broken connection`,
  };
}

function describeTakeovers(delaysMs: number[], promisedMs: number): string {
  const sorted = delaysMs.toSorted((a, b) => a - b);
  const [median, max] = [sorted[Math.floor(sorted.length / 2)], sorted.at(-1)];
  if (median === undefined || max === undefined) return "none";
  const late = sorted.filter((ms) => ms > promisedMs).length;
  const bound = `${late} over lease + ${limits.takeoverMarginMs / 1000} s = ${seconds(promisedMs)}`;
  return `${sorted.length} after a kill: median ${seconds(median)}, max ${seconds(max)}; ${bound}`;
}

function tally(words: string[]): string {
  const counts = [...new Set(words)].sort().map((word) => `${words.filter((other) => other === word).length} ${word}`);
  return counts.join(", ") || "none";
}

function dollars(microUsd: number): string {
  return `$${(microUsd / 1e6).toFixed(4)}`;
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
