import type { Context } from "../context/context";
import type { ReplyBlock } from "../journal/blocks";
import type { Delta, DraftOf } from "../journal/events";
import type { Effort, Failure, Price, Usage, WireFormat } from "../journal/values";

export interface ModelInfo {
  id: string;
  contextTokens: number;
  /** The `max_tokens` sent, unless a spending limit lowers it. */
  maxOutputTokens: number;
  price: Price | null;
  /** False for a model that takes no pictures. */
  vision?: boolean;
  /** The levels of effort that it takes. */
  efforts?: readonly Effort[];
}

/** Where a provider is. */
export interface Connection {
  baseUrl: string;
  apiKey: string;
  fetch?: typeof fetch;
}

export type ModelOptions = Pick<ModelInfo, "id"> &
  Partial<ModelInfo> & {
    /** Its name in the journal. Reasoning goes back only to the provider that it came from. */
    provider?: string;
    /** Ignored unless the model takes it. */
    effort?: Effort;
  };

/** What a provider says of one of its models. */
export interface ListedModel extends Pick<ModelInfo, "id" | "vision" | "efforts"> {
  label: string;
  contextTokens: number | null;
  maxOutputTokens?: number;
  price?: Price;
  /** False for a model that cannot call tools. */
  tools?: boolean;
}

export type Listing = { ok: true; models: ListedModel[] } | Failed;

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
  format: WireFormat;
  /** Undefined leaves it to the provider. */
  effort?: Effort;
  prepare(context: Context, maxTokens: number): Body;
  /** Sends exactly `body`, once. It never throws for what a provider or a network can do. */
  send(body: Body, options: SendOptions): Promise<Exchange>;
}

export function refOf({ provider, id }: Pick<Model, "provider" | "id">): string {
  return `${provider}/${id}`;
}

export function effortOn({ efforts }: ModelInfo, wanted: Effort | undefined): Effort | undefined {
  return efforts?.find((effort) => effort === wanted);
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
  /** For an estimate: all that the model wrote has arrived, so `usage` need not allow for more. */
  isAllSeen?: true;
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
  keyRefused?: true;
}
