import type { Context } from "../context/context";
import type { ReplyBlock } from "../journal/blocks";
import type { Delta, DraftOf } from "../journal/events";
import type { Failure, Price, Usage } from "../journal/values";

export interface ModelInfo {
  id: string;
  contextTokens: number;
  /** The `max_tokens` sent, unless a spending limit lowers it. */
  maxOutputTokens: number;
  price: Price | null;
  /** False for a model that takes no pictures. */
  vision?: boolean;
}

/**
 * A request body, cut at message boundaries: joined, the pieces are the bytes that go out. Preparing and sending are
 * two steps so that the loop can commit the body in between.
 */
export type Body = readonly string[];

export function byteLength(body: Body): number {
  return body.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
}

export interface Model extends ModelInfo {
  provider: string;
  prepare(context: Context, maxTokens: number): Body;
  /** Sends exactly `body`, once. It never throws for what a provider or a network can do. */
  send(body: Body, options: SendOptions): Promise<Exchange>;
}

export interface SendOptions {
  signal: AbortSignal;
  onDelta(type: Delta["type"], text: string): void;
}

export type Exchange = Transport & (Replied | Failed);

interface Transport {
  /** The response body as received. */
  received: Uint8Array;
  httpStatus?: number;
  providerRequestId?: string;
  firstByteMs?: number;
  usage?: Usage;
  /** The final usage never came, mostly because the stream broke off. */
  estimated?: true;
  /** For an estimate: the most tokens that can have arrived, which is one for each byte. */
  outputSeen?: number;
}

export interface Replied extends Pick<DraftOf<"request.replied">, "stop" | "stopReason"> {
  ok: true;
  blocks: ReplyBlock[];
}

export interface Failed {
  ok: false;
  failure: Failure;
  retryAfterMs?: number;
}
