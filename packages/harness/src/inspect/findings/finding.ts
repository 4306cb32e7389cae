import { z } from "zod";
import { sum } from "../totals";
import { callsByRequest, type Trace, type TracedCall, type TracedRequest } from "../trace";

export const FindingKind = z.enum([
  "empty-result",
  "truncated-result",
  "ignored-error",
  "repeated-call",
  "bad-arguments",
  "unknown-tool",
  "denied-call",
  "cache-miss",
  "oversized-result",
  "slow-call",
  "provider-retry",
  "reply-cut-off",
  "unknown-outcome",
  "dropped-instruction",
  "prompt-cut",
]);
export type FindingKind = z.infer<typeof FindingKind>;

export const Finding = z.object({
  kind: FindingKind,
  blame: z.enum(["model", "harness", "environment"]),
  request: z.int().describe("The first request that it is about. For a call, the one whose reply made it."),
  message: z.string().describe("What happened."),
  evidence: z.string(),
  requests: z.array(z.int()),
  calls: z.array(z.string()),
  costMicroUsd: z.int().describe("What it is reckoned to have wasted. Findings may share a cost."),
  costMs: z.int(),
});
export type Finding = z.infer<typeof Finding>;

export type Ended = TracedCall & { result: NonNullable<TracedCall["result"]> };
export type Some<Item> = [Item, ...Item[]];

/** A run, as the checks need it. */
export class Scene {
  readonly ended: Ended[];
  private readonly siblings: Map<number, TracedCall[]>;

  constructor(readonly trace: Pick<Trace, "status" | "requests" | "calls" | "compactions">) {
    this.ended = trace.calls.filter((call): call is Ended => call.result !== null);
    this.siblings = callsByRequest(trace);
  }

  request(n: number): TracedRequest | undefined {
    return this.trace.requests[n - 1];
  }

  /** What it took to make these calls and run them. A request's cost is shared among the calls of its reply. */
  costOfCalls(calls: Ended[]): Pick<Finding, "costMicroUsd" | "costMs"> {
    const shareOf = ({ request: n }: Ended, amountOf: (request: TracedRequest) => number): number => {
      const request = this.request(n);
      return request ? amountOf(request) / (this.siblings.get(n)?.length ?? 1) : 0;
    };
    return {
      costMicroUsd: Math.round(sum(calls, (call) => shareOf(call, ({ costMicroUsd }) => costMicroUsd))),
      costMs: Math.round(sum(calls, (call) => shareOf(call, durationOf) + call.result.durationMs)),
    };
  }
}

export function durationOf({ startedAt, endedAt }: TracedRequest): number {
  return Math.max(0, (endedAt ?? startedAt) - startedAt);
}

export function aboutCalls(calls: Some<Ended>): Pick<Finding, "request" | "requests" | "calls"> {
  const requests = [...new Set(calls.map(({ request }) => request))];
  return { request: calls[0].request, requests, calls: calls.map(({ id }) => id) };
}

export function aboutRequests(requests: Some<TracedRequest>): Pick<Finding, "request" | "requests" | "calls"> {
  return { request: requests[0].n, requests: requests.map(({ n }) => n), calls: [] };
}

/** So that a fault which happens a hundred times is one finding. */
export function groupsOf<Item>(items: readonly Item[], keyOf: (item: Item) => string): Some<Item>[] {
  const groups = new Map<string, Some<Item>>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return [...groups.values()];
}

export function figure(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

/** A call, 3 calls */
export function counted({ length }: readonly unknown[], one: string, many = `${one}s`): string {
  return length === 1 ? `A ${one}` : `${figure(length)} ${many}`;
}

export function were({ length }: readonly unknown[]): string {
  return length === 1 ? "was" : "were";
}
