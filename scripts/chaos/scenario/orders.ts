import assert from "node:assert/strict";
import type { JournalEvent } from "../../../packages/harness/src/journal/events";
import { Dice } from "../dice";
import { limits } from "../limits";

/**
 * What goes wrong in an order's run by itself, whatever else the faults do to it.
 * - `closed`, `reset`, `error`: the provider cuts one reply in that way. `rateLimited`: it answers once with 429.
 * - `unanswered`: the shop books the refund and hangs up. `lost`: it hangs up without booking it.
 * - `resent`: the person sends the message twice under one key. `stopped`: they stop the run, then write again.
 */
const twists = ["closed", "reset", "error", "rateLimited", "unanswered", "lost", "resent", "stopped"] as const;
const deck = [...twists, null, null, null, null];
export type Twist = (typeof deck)[number];

/** About as many events as a run has. */
const eventsPerRun = 24;
const repliesPerRun = 4;

/** One thread's task, as the seed decides it: look an order up, write a note, refund the order and ship another. */
export interface Order {
  number: number;
  person: number;
  twist: Twist;
  /** The reply that a provider's twist hits, from 0. */
  twistedReply: number;
  /** The event after which a `stopped` run is stopped. */
  stopAfterSeq: number;
  /** The model tries a refund of unknown outcome again. */
  insists: boolean;
  chunkDelayMs: number;
  shopDelayMs: number;

  // What its person has seen so far.
  threadId: string | null;
  /** The run of each message that was accepted. */
  runIds: string[];
  events: JournalEvent[];
  finished: boolean;
}

export class Orders {
  readonly all: Order[] = [];

  constructor(private readonly seed: number) {}

  add(): Order {
    const index = this.all.length;
    const dice = new Dice(this.seed, `order ${index}`);
    // Dealt from a deck rather than thrown, so that even a short check meets every twist.
    const twist = new Dice(this.seed, `deck ${Math.floor(index / deck.length)}`).shuffle(deck)[index % deck.length];
    const order: Order = {
      number: index + 1,
      person: dice.below(limits.people),
      twist: twist ?? null,
      twistedReply: dice.below(repliesPerRun),
      stopAfterSeq: 2 + dice.below(eventsPerRun),
      insists: twist === "unanswered" || twist === "lost" || dice.below(3) > 0,
      chunkDelayMs: dice.below(limits.chunkDelayMsMax),
      shopDelayMs: dice.below(limits.shopDelayMsMax),
      ...{ threadId: null, runIds: [], events: [], finished: false },
    };
    this.all.push(order);
    return order;
  }

  numbered(number: number): Order {
    const order = this.all[number - 1];
    assert(order, `There is no order ${number}`);
    return order;
  }

  ofThread(threadId: string): Order {
    const order = this.all.find((candidate) => candidate.threadId === threadId);
    assert(order, `No order has the thread ${threadId}`);
    return order;
  }
}

export const taskOf = ({ number }: Order): string => `Refund order ${number} and ship a replacement.`;
export const answerOf = ({ number }: Order): string => `Order ${number} is dealt with, and the notes say how.`;
export const followUp = "Never mind.";
export const followUpAnswer = "Left as it is.";
