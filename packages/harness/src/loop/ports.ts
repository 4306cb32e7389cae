import { setTimeout as sleep } from "node:timers/promises";
import type { Delta, Progress } from "../journal/events";
import type { Journal } from "../journal/store";
import type { RunLimits } from "../journal/values";
import { createMask, type Mask } from "../masking/mask";
import { type Budget, noBudget } from "../money/budget";
import type { Rule } from "../policy/rule";
import type { Model } from "../providers/model";
import { noPacer, type Pacer } from "../providers/pacer";
import type { Overflow, Tool } from "../tools/tool";
import type { Precedent } from "./precedent";

/** Everything that the loop needs from the world. */
export interface Ports {
  journal: Journal;
  model: Model;
  /** Writes the summaries, if it has room for what they stand for. It must have the same provider as `model`. */
  cheaperModel?: Model | null;
  /** Takes over for the rest of a run once `model` has stayed down. It may have another provider. */
  fallback?: Pick<Ports, "model" | "budget" | "pacer"> | null;
  agent: { name: string; version: number; instructions: string; limits: RunLimits; isSubagent?: boolean };
  /** All of the agent's tools, also those that the person may not use. */
  tools: readonly Tool[];
  /** The rules for the run's person. Read afresh before each call, so that a change applies to the very next one. */
  rules(): Promise<readonly Rule[]>;
  precedent?: Precedent;
  budget?: Budget;
  pacer?: Pacer;
  clock?: Clock;
  mask?: Mask;
  overflow?: Overflow | null;
  onDelta?(delta: Delta): void;
  onProgress?(progress: Progress): void;
}

/** A worker's way out, in two stages. */
export interface Shutdown {
  /** From here on the driver finishes the step in hand, and lets go. */
  begun: AbortSignal;
  /** Never before `begun`. The driver breaks off its step. */
  deadline: AbortSignal;
}

export interface Clock {
  now(): number;
  /** Resolves early when `signal` aborts. */
  sleep(ms: number, signal: AbortSignal): Promise<void>;
}

export const systemClock: Clock = {
  now: () => Date.now(),
  sleep: (ms, signal) => sleep(ms, undefined, { signal }).catch(() => {}),
};

export function withDefaults(ports: Ports): Required<Ports> {
  return {
    ...ports,
    cheaperModel: ports.cheaperModel ?? null,
    fallback: ports.fallback ?? null,
    precedent: ports.precedent ?? {},
    budget: ports.budget ?? noBudget,
    pacer: ports.pacer ?? noPacer,
    clock: ports.clock ?? systemClock,
    mask: ports.mask ?? createMask(),
    overflow: ports.overflow ?? null,
    onDelta: ports.onDelta ?? (() => {}),
    onProgress: ports.onProgress ?? (() => {}),
  };
}

/** The ports that differ once a run has fallen back. */
export function fallenBack(fallback: NonNullable<Ports["fallback"]>): Partial<Required<Ports>> {
  const { model, budget = noBudget, pacer = noPacer } = fallback;
  return { model, budget, pacer, cheaperModel: null, fallback: null };
}
