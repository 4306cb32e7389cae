import type { DraftOf } from "../journal/events";
import type { Usage } from "../journal/values";
import { limits } from "../limits";
import type { Counted } from "../providers/exchange";
import { atMost, type Need, worstUsage } from "./need";
import { costMicroUsd, savedMicroUsd } from "./price";

export type Charge = Pick<DraftOf<"request.failed">, "costMicroUsd" | "savedMicroUsd" | "estimated" | "charged">;

/** What a request costs. `unseenMs` is the time in which it was open and no text was streaming. */
export function chargeFor(
  need: Need,
  { usage, estimated, isAllSeen, outputSeen = usage?.output ?? 0 }: Counted,
  unseenMs: number,
): Charge {
  const { price } = need;
  const seen = { ...(usage ?? worstUsage(need)), output: outputSeen };
  const charged = estimated && !isAllSeen ? estimate(need, seen, unseenMs) : undefined;
  const billed = charged ?? usage;
  const cost = price && (billed ? costMicroUsd(billed, price) : 0);
  return {
    // With no word from the provider, the prompt's size is only a bound, which may lie in another tier.
    costMicroUsd: charged && !usage ? atMost({ ...need, maxTokens: charged.output }, "usd") : cost,
    savedMicroUsd: (price && usage && savedMicroUsd(usage, price)) || undefined,
    estimated,
    charged,
  };
}

/** For a request of which nothing is known, because its worker died. */
export function chargeInFull(need: Need): Charge {
  return { costMicroUsd: atMost(need, "usd"), estimated: true, charged: worstUsage(need) };
}

/** Thinking streams only as a summary, and some of the reply was still on its way, so time is charged for as well. */
function estimate(need: Need, seen: Usage, unseenMs: number): Usage {
  const unseen = Math.ceil(((unseenMs + limits.replyInFlightMs) / 1000) * limits.outputTokensPerSecondMax);
  return { ...seen, output: Math.min(need.maxTokens, seen.output + unseen) };
}
