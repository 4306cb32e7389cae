import type { EventOf, Makeup, Usage } from "../journal";
import { limits } from "../limits";
import { promptTokens } from "../money/price";

export interface RequestView {
  started: EventOf<"request.started">;
  /** Null while the request is under way. */
  outcome: EventOf<"request.replied" | "request.failed"> | null;
  /** The latest earlier request that the provider measured, if it had the same instructions and tools. */
  basis: { chars: number; size: RequestSize } | null;
}

export interface RequestSize {
  tokens: number;
  /** False when `tokens` is a guess from the request's length. */
  reported: boolean;
  /** `tokens`, shared out by each kind's characters. Approximate, but the shares add up. */
  shares: Makeup;
}

export function modelRefOf({ provider, model }: RequestView["started"]): string {
  return `${provider}/${model}`;
}

/** All that a request's size is worked out from. */
interface Sizeable extends Pick<RequestView, "basis"> {
  started: { makeup: Makeup };
  outcome: { usage?: Usage | null } | null;
}

export function startRequest(started: EventOf<"request.started">, previous: RequestView | undefined): RequestView {
  return { started, outcome: null, basis: basisAfter(previous, started.makeup) };
}

function basisAfter(previous: Sizeable | undefined, { instructions, tools }: Makeup): RequestView["basis"] {
  if (previous?.started.makeup.instructions !== instructions || previous.started.makeup.tools !== tools) return null;
  const size = sizeOf(previous);
  return size.reported ? { chars: sumOf(previous.started.makeup), size } : previous.basis;
}

/** Of requests that follow each other. */
export function sizesOf(requests: readonly { makeup: Makeup; usage: Usage | null }[]): RequestSize[] {
  let latest: Sizeable | undefined;
  return requests.map((request) => {
    latest = { started: request, outcome: request, basis: basisAfter(latest, request.makeup) };
    return sizeOf(latest);
  });
}

export function sizeOf({ started: { makeup }, outcome, basis }: Sizeable): RequestSize {
  const reportedTokens = outcome?.usage ? promptTokens(outcome.usage) : 0;
  const guess =
    (basis?.size.tokens ?? 0) + Math.ceil((sumOf(makeup) - (basis?.chars ?? 0)) / limits.charsPerTokenTypical);
  const tokens = reportedTokens || Math.max(guess, 0);
  return { tokens, reported: reportedTokens > 0, shares: sharesOf(tokens, makeup, basis?.size.shares) };
}

/** Instructions and tools keep their earlier shares: scaled afresh, they would seem to grow with the thread. */
function sharesOf(tokens: number, makeup: Makeup, earlier: Makeup | undefined): Makeup {
  if (!earlier || earlier.instructions + earlier.tools > tokens) return shareOut(tokens, makeup);
  const { instructions, tools } = earlier;
  return { ...shareOut(tokens - instructions - tools, { ...makeup, instructions: 0, tools: 0 }), instructions, tools };
}

function shareOut(tokens: number, makeup: Makeup): Makeup {
  // Rounding the running total, not each share, keeps the sum exact.
  let charsSoFar = 0;
  const tokensSoFar = () => Math.round((charsSoFar / Math.max(sumOf(makeup), 1)) * tokens);
  const share = (chars: number) => {
    const before = tokensSoFar();
    charsSoFar += chars;
    return tokensSoFar() - before;
  };
  return {
    instructions: share(makeup.instructions),
    tools: share(makeup.tools),
    people: share(makeup.people),
    replies: share(makeup.replies),
    results: share(makeup.results),
  };
}

function sumOf(makeup: Makeup): number {
  return Object.values(makeup).reduce((sum, count) => sum + count, 0);
}
