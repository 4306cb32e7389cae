import { promptTokens } from "../money/price";
import { type RequestSize, sizesOf } from "../views/requests";
import type { Trace } from "./trace";

export interface TraceTotals {
  /** Of each request. */
  sizes: RequestSize[];
  /** Over all requests, so the history counts once for each time that it was sent. */
  sentTokens: number;
  cachedTokens: number;
  receivedTokens: number;
  /** The last request and its reply: all that was said, once. */
  transcriptTokens: number;
  costMicroUsd: number;
  estimated: boolean;
  /** Some tokens went to a model that has no price, so the cost leaves them out. */
  unpriced: boolean;
}

export function totalsOfTrace({ requests, calls }: Pick<Trace, "requests" | "calls">): TraceTotals {
  const usages = requests.flatMap(({ usage }) => usage ?? []);
  const sizes = sizesOf(requests);
  return {
    sizes,
    sentTokens: sum(usages, promptTokens),
    cachedTokens: sum(usages, ({ cacheRead }) => cacheRead),
    receivedTokens: sum(usages, ({ output }) => output),
    transcriptTokens: (sizes.at(-1)?.tokens ?? 0) + (requests.at(-1)?.usage?.output ?? 0),
    costMicroUsd:
      sum(requests, ({ costMicroUsd }) => costMicroUsd) + sum(calls, ({ result }) => result?.spent?.microUsd ?? 0),
    estimated: requests.some(({ estimated }) => estimated),
    unpriced: requests.some(({ price, usage }) => usage && !price),
  };
}

export function sum<Item>(items: readonly Item[], amountOf: (item: Item) => number): number {
  return items.reduce((total, item) => total + amountOf(item), 0);
}
