import type { Price, Rates, Usage } from "../journal";
import { limits } from "../limits";
import { costMicroUsd, noUsage, promptTokens, ratesFor } from "../money/price";
import { modelRefOf, type RequestView, sizeOf } from "./requests";
import { contextRequestsOf, type RunView } from "./runs";

/** How things stand now, which the journal cannot know. */
export interface Outlook {
  agentVersion: number;
  /** Where the next request may go, as `provider/id`: the agent's model, then any that a budget may move it to. */
  models: { model: string; price: Price | null }[];
}

export interface NextCost {
  microUsd: number;
  /** How much of the thread is sure to be sent again. */
  tokens: number;
  /** `unused`: the provider cached nothing last time, as happens with short prompts. */
  cache: "warm" | "cold" | "unused";
}

/** What is sure to be sent again. Other threads of the agent share the `head`: its instructions and tools. */
interface Resent {
  head: number;
  history: number;
  reply: number;
}

/**
 * A floor under the cost of the thread's next request: whatever is in doubt counts at its cheapest. Null before the
 * provider has measured a request, and when a model that it may go to has no price.
 */
export function nextCostOf(runs: readonly RunView[], outlook: Outlook, now: number): NextCost | null {
  const requests = contextRequestsOf(runs);
  const measured = requests.findLast(({ outcome }) => outcome?.usage);
  const usage = measured?.outcome?.usage;
  if (!measured || !usage) return null;
  const { started } = measured;
  const isSameAgent = runs.find(({ id }) => id === started.runId)?.setup?.agent.version === outlook.agentVersion;
  const resent = resentOf(measured, requests.slice(0, requests.indexOf(measured)), isSameAgent);

  // A budget that moved the last request may well move the next.
  const last = { model: modelRefOf(started), price: started.price };
  const isForeseen = outlook.models.some(({ model }) => model === last.model);
  const floors: NextCost[] = [];
  for (const { model, price } of started.movedBy && !isForeseen ? [...outlook.models, last] : outlook.models) {
    if (!price) return null;
    const isWarm = requests.some((request) => modelRefOf(request.started) === model && isCached(request, now));
    const cache = usage.cacheRead + usage.cacheWrite === 0 ? "unused" : isWarm ? "warm" : "cold";
    const parts = model === last.model ? resent : scaled(resent, limits.otherModelTokensShareMin);
    floors.push({ cache, ...floorOf(parts, cache, price) });
  }
  return floors.sort((a, b) => a.microUsd - b.microUsd)[0] ?? null;
}

function resentOf(measured: RequestView, earlier: readonly RequestView[], isSameAgent: boolean): Resent {
  const { tokens, shares } = sizeOf(measured);
  const head = shares.instructions + shares.tools;
  // Thinking is dropped when the set-up changes or a signature is refused, and some models never read it again.
  const thinking = earlier.reduce((sum, request) => sum + replyTokensOf(request).thinking, 0);
  return {
    head: isSameAgent ? head : 0,
    history: Math.max(0, tokens - head - thinking),
    reply: replyTokensOf(measured).kept,
  };
}

/** Providers count thinking and text together, so the text is taken at its shortest. */
function replyTokensOf({ outcome }: RequestView): { kept: number; thinking: number } {
  if (outcome?.type !== "request.replied" || !outcome.usage) return { kept: 0, thinking: 0 };
  const { blocks, usage, stop, estimated } = outcome;
  const hasThinking = blocks.some(({ type }) => type === "reasoning");
  const chars = blocks.reduce((sum, block) => sum + (block.type === "text" ? block.text.trim().length : 0), 0);
  const isWhole = !hasThinking && stop === "end" && !estimated && chars > 0;
  const kept = isWhole ? usage.output : Math.min(usage.output, Math.floor(chars / limits.charsPerTokenMax));
  return { kept, thinking: hasThinking ? usage.output - kept : 0 };
}

/** The cache's time runs from a request's start. Counting from its end errs on the cheap side. */
function isCached({ outcome }: RequestView, now: number): boolean {
  return now < (outcome?.at ?? now) + limits.promptCacheMs;
}

function scaled({ head, history, reply }: Resent, share: number): Resent {
  return { head: Math.floor(head * share), history: Math.floor(history * share), reply: Math.floor(reply * share) };
}

function floorOf(
  { head, history, reply }: Resent,
  cache: NextCost["cache"],
  price: Price,
): Pick<NextCost, "microUsd" | "tokens"> {
  const read = cache === "warm" ? head + history : head;
  const tokens = head + history + reply;
  const usage: Usage = { ...noUsage, cacheRead: read, cacheWrite: tokens - read };
  // The real prompt is longer, and may reach a tier that this one does not.
  const tiers = [ratesFor(price, promptTokens(usage)), price.longPrompt ?? price];
  return { tokens, microUsd: Math.min(...tiers.map((rates) => costMicroUsd(usage, cheapestOf(rates, cache)))) };
}

/** What could be read may be written again, and a provider that cached nothing may do so once more. */
function cheapestOf({ input, cacheRead, cacheWrite, output }: Rates, cache: NextCost["cache"]): Rates {
  const uncached = cache === "unused" ? Math.min(input, cacheWrite) : cacheWrite;
  return { input, output, cacheRead: Math.min(cacheRead, uncached), cacheWrite: uncached };
}
