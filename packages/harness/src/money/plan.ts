import type { Unit } from "../journal/values";
import { limits } from "../limits";
import type { ModelInfo } from "../providers/model";
import { atLeast, atMost, maxTokensWithin, type Need } from "./need";

/** One limit on spending, as it stands. Amounts are in micro-dollars or tokens. */
export interface Cap<Model extends ModelInfo = ModelInfo> {
  name: string;
  unit: Unit;
  limit: number;
  spent: number;
  /** For requests that are under way, and for those that have waited longer than this one. */
  held: number;
  /** The model to move to once the cap is nearly spent. */
  cheaper?: Model;
}

/** The request that a run wants to make. */
export interface Intent<Model extends ModelInfo = ModelInfo> {
  /** The agent's own. */
  model: Model;
  /** The cap that moved the run's previous request to a cheaper model, if one did. */
  movedBy: string | null;
  isSubagent?: boolean;
  inputTokensOn(model: Model): number;
}

/** A cap that is in the way, with what the request needs of it: null for money, when the model has no price. */
export interface Obstacle<C> {
  cap: C;
  least: number | null;
  most: number | null;
}

export type Plan<Model, C> = { model: Model; movedBy: C | null } & (
  | { kind: "send"; need: Need }
  /** It fits in what is unspent, and other requests hold some of that. */
  | { kind: "wait"; obstacles: Obstacles<C> }
  | { kind: "pause"; obstacles: Obstacles<C> }
);

type Obstacles<C> = [Obstacle<C>, ...Obstacle<C>[]];

/** Decides, for all caps at once, with which model and `max_tokens` a request may go, or why it may not. */
export function planRequest<Model extends ModelInfo, C extends Cap<Model>>(
  intent: Intent<Model>,
  caps: readonly C[],
): Plan<Model, C> {
  const planOn = (model: Model, movedBy: C | null): Plan<Model, C> => ({
    ...fit(needOn(intent, model), caps),
    model,
    movedBy,
  });
  const own = planOn(intent.model, null);
  const stopsOwn = (cap: C): boolean => own.kind === "pause" && own.obstacles.some((found) => found.cap === cap);
  const moved = caps
    .filter((cap) => isNearlySpent(cap, intent) || stopsOwn(cap))
    .flatMap((cap) => (cap.cheaper && isWorthMoving(intent, cap.cheaper) ? [planOn(cap.cheaper, cap)] : []));
  // Where none fits, the one that lacks least says when there will be room.
  const plans = [...moved, own];
  return (
    plans.find(({ kind }) => kind !== "pause") ??
    plans.reduce((best, plan) => (lackOf(plan) < lackOf(best) ? plan : best))
  );
}

function fit<C extends Cap>(
  full: Need,
  caps: readonly C[],
): { kind: "send"; need: Need } | { kind: "wait" | "pause"; obstacles: Obstacles<C> } {
  const unspent = (cap: C): number => Math.max(0, cap.limit - cap.spent);
  const obstacleOf = (cap: C): Obstacle<C> => ({ cap, least: atLeast(full, cap.unit), most: atMost(full, cap.unit) });

  const [spent, ...alsoSpent] = caps.map(obstacleOf).filter(({ cap, least }) => (least ?? Infinity) > unspent(cap));
  if (spent) return { kind: "pause", obstacles: [spent, ...alsoSpent] };

  // Holds mostly come back, so they never shorten a reply: only what has been spent does.
  const maxTokens = Math.min(full.maxTokens, ...caps.map((cap) => maxTokensWithin(full, cap.unit, unspent(cap))));
  const need = { ...full, maxTokens };
  const isBusy = (cap: C): boolean => (atMost(need, cap.unit) ?? 0) > Math.max(0, unspent(cap) - cap.held);
  const [busy, ...alsoBusy] = caps.filter(isBusy).map(obstacleOf);
  return busy ? { kind: "wait", obstacles: [busy, ...alsoBusy] } : { kind: "send", need };
}

function needOn<Model extends ModelInfo>({ inputTokensOn }: Intent<Model>, model: Model): Need {
  return { inputTokens: inputTokensOn(model), maxTokens: model.maxOutputTokens, price: model.price };
}

/** Every change of model empties the prompt cache, so a run that has moved stays until there is clearly room again. */
function isNearlySpent(
  { name, limit, spent }: Cap,
  { movedBy, isSubagent }: Pick<Intent, "movedBy" | "isSubagent">,
): boolean {
  const share = name === movedBy ? limits.cheaperUntilShare : limits.cheaperFromShare;
  return spent >= limit * (isSubagent ? share - limits.subagentsSoonerShare : share);
}

/** The same request must cost less there, and fit in its window. A model with no price is never left unnoticed. */
function isWorthMoving<Model extends ModelInfo>(intent: Intent<Model>, cheaper: Model): boolean {
  const own = needOn(intent, intent.model);
  const [here, there] = [atMost(own, "usd"), atMost({ ...own, price: cheaper.price }, "usd")];
  if (here === null || there === null || there >= here) return false;
  const inputTokens = Math.min(own.inputTokens, intent.inputTokensOn(cheaper));
  return cheaper.contextTokens >= Math.min(intent.model.contextTokens, inputTokens + cheaper.maxOutputTokens);
}

/** The most that any cap would have to grow, as a multiple of itself. */
function lackOf(plan: Plan<ModelInfo, Cap>): number {
  if (plan.kind !== "pause") return 0;
  return Math.max(
    ...plan.obstacles.map(({ cap, least }) => ((least ?? Infinity) + cap.spent) / Math.max(1, cap.limit)),
  );
}
