import { limits } from "../limits";
import { costMicroUsd, type Price, ratesFor } from "./price";

/** The most that one request can use. */
export interface Need {
  inputTokens: number;
  maxTokens: number;
  price: Price | null;
}

export interface Shortfall {
  /** For people: what is missing. */
  shortfall: string;
}

/** Money that is shared with other runs. */
export interface Budget {
  /**
   * Grants the need, perhaps with a lower `maxTokens`, or pauses the run. A hold becomes a charge when the journal
   * commits its request's outcome, which carries the cost.
   */
  hold(need: Need, request: RequestRef): Promise<Need | Shortfall>;
  /** The request did not start after all, because a message or a stop came in first. */
  release(request: RequestRef): Promise<void>;
}

type RequestRef = { runId: string; request: number };

export const noBudget: Budget = { hold: async (need) => need, release: async () => {} };

/** A token is at least one byte, so what has been added since the last measured request can be bounded by its size. */
export function inputTokensAtMost(bodyBytes: number, measured: { bytes: number; tokens: number } | null): number {
  return measured ? measured.tokens + Math.max(0, bodyBytes - measured.bytes) : bodyBytes + limits.hiddenPromptTokens;
}

/** As if none of the input were cached, all of it were written to the cache, and the reply ran to its limit. */
export function worstCaseMicroUsd({ inputTokens, maxTokens, price }: Need): number | null {
  if (!price) return null;
  const rates = ratesFor(price, inputTokens);
  const dearest = rates.cacheWrite > rates.input ? "cacheWrite" : "input";
  return costMicroUsd({ input: 0, cacheRead: 0, cacheWrite: 0, [dearest]: inputTokens, output: maxTokens }, price);
}

/** The room that a request needs even with `maxTokens` as low as it may go. */
export function leastHoldMicroUsd(need: Need): number | null {
  return worstCaseMicroUsd({ ...need, maxTokens: Math.min(need.maxTokens, limits.outputTokensMin) });
}

/** Lowers `maxTokens` until the worst case fits in `roomMicroUsd`, but not so far that a reply would be useless. */
export function fitWithin(need: Need, roomMicroUsd: number): Need | Shortfall {
  const leastTokens = Math.min(need.maxTokens, limits.outputTokensMin);
  const least = leastHoldMicroUsd(need);
  if (!need.price || least === null) {
    return { shortfall: "The model has no price, so spending cannot be capped. Ask an admin to set its price." };
  }
  if (least > roomMicroUsd) {
    return { shortfall: `The next request could cost ${dollars(least)}, and ${dollars(roomMicroUsd)} is left.` };
  }
  const { output } = ratesFor(need.price, need.inputTokens);
  const spareTokens = output > 0 ? Math.floor((roomMicroUsd - least) / output) : need.maxTokens;
  return { ...need, maxTokens: Math.min(need.maxTokens, leastTokens + spareTokens) };
}

function dollars(microUsd: number): string {
  return `$${(Math.max(0, microUsd) / 1e6).toFixed(4)}`;
}
