import type { Caught, Gate } from "../gate";
import type { Model } from "../scenario/model";
import type { Order, Orders } from "../scenario/orders";
import type { Shop } from "../scenario/shop";
import type { Stack } from "../stack/stack";

/** What the faults saw that no journal shows. */
export interface Observations {
  /** From a worker's death to its successor's first commit, for each run that it held. */
  takeoverMs: number[];
  /** Commits that reached Postgres after another worker had taken their lease. */
  lateCommits: { order: Order; saved: boolean }[];
  /** Refunds whose worker was frozen before it sent them, and woke when they were already on record as unknown. */
  overtakenCalls: { order: Order; callId: string }[];
  /** How each worker ended that was asked to. */
  shutdowns: { worker: string; exit: number | string }[];
}

export interface Scene {
  stack: Stack;
  orders: Orders;
  model: Model;
  shop: Shop;
  leaseMs: number;
  signal: AbortSignal;
  seen: Observations;
}

/** A fault, and the runs that are started for it. */
export interface Round extends Scene {
  /** Starts the first of the runs, and holds what matches. Null if they finish with nothing caught. */
  ambush<T>(gate: Gate<T>, matches: (value: T) => boolean): Promise<Caught<T> | null>;
  /** Starts the first of the runs, for a fault that needs no ambush. */
  open(): Order[];
  /** Says that the fault has begun. The rest of the runs then start, and run into it. */
  struck(): void;
}

/** Resolves once the fault is over, with whether it happened as its name says. */
export type Fault = (round: Round) => Promise<boolean>;

/** A run that will be stopped may be ended by the web process, and so never have a successor to wait for. */
export const runsItsCourse = ({ twist }: Order): boolean => twist !== "stopped";
