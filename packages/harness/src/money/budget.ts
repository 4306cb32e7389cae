import assert from "node:assert/strict";
import type { Shortage } from "../journal/values";
import type { Model } from "../providers/model";
import type { Need } from "./need";
import type { Cap, Intent, Plan } from "./plan";

/** A plan that cannot be carried out yet, with the run's own limits that it was made under. */
export type Blocked<C> = Exclude<Plan<Model, C>, { kind: "send" }> & { ownCaps: Cap[] };

export interface Deferral {
  /** For people. */
  message: string;
  shortage: Shortage;
}

export interface RequestRef {
  runId: string;
  request: number;
}

/** Caps that a run shares with others. A hold becomes a charge when the journal commits its request's outcome. */
export interface Budget<C extends Cap<Model> = Cap<Model>> {
  /** All that apply to the request, as they stand now. */
  caps(request: RequestRef): Promise<C[]>;
  /** Reserves the need against all of `caps` or none. False if someone else took the room first. */
  hold(request: RequestRef, need: Need, caps: C[]): Promise<boolean>;
  /** The request did not start after all, because a message or a stop came in first. */
  release(request: RequestRef): Promise<void>;
  /** The run is about to wait or pause. Arranges for it to be woken, and says why it must be. */
  defer(request: RequestRef, intent: Intent<Model>, plan: Blocked<C>): Promise<Deferral>;
}

export const noBudget: Budget = {
  caps: async () => [],
  hold: async () => true,
  release: async () => {},
  defer: async () => assert.fail("With no caps, nothing can be in the way"),
};
