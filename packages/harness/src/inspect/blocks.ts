/** One part of a request as it was sent, in no provider's format. */
export interface SentBlock {
  /** A `note` is text from the harness. `other` is whatever only its provider understands. */
  kind: "instructions" | "tools" | "message" | "note" | "text" | "thinking" | "call" | "result" | "other";
  text: string;
  /** A call's tool, or the names of all the tools. */
  name?: string;
  callId?: string;
  isError?: true;
  /** A person wrote this result for a fork. No tool returned it. */
  isInvented?: true;
  /** The hashes of a result's pictures. */
  pictures?: string[];
}

/** What one piece of a request's body holds. */
export interface SentPiece {
  blocks: SentBlock[];
  /** Each as JSON text, such as `max_tokens`. */
  settings?: Record<string, string>;
}

export interface SentRequest {
  blocks: readonly SentBlock[];
  settings: Record<string, string>;
}

export function joinPieces(pieces: readonly SentPiece[]): SentRequest {
  return {
    blocks: pieces.flatMap(({ blocks }) => blocks),
    settings: Object.fromEntries(pieces.flatMap(({ settings = {} }) => Object.entries(settings))),
  };
}

export type Origin = "agent" | "person" | "harness" | "model" | "environment";

export const originOf: Record<SentBlock["kind"], Origin> = {
  instructions: "agent",
  tools: "agent",
  message: "person",
  note: "harness",
  text: "model",
  thinking: "model",
  call: "model",
  other: "model",
  result: "environment",
};
