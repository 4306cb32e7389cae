import { z } from "zod";

/** One part of a request as it was sent, in no provider's format. */
export const SentBlock = z.object({
  kind: z
    .enum(["instructions", "tools", "message", "note", "text", "thinking", "call", "result", "other"])
    .describe("A `note` is text from the harness. `other` is whatever only its provider understands."),
  text: z.string(),
  name: z.string().optional().describe("A call's tool, or the names of all the tools."),
  callId: z.string().optional(),
  isError: z.literal(true).optional(),
  isInvented: z.literal(true).optional().describe("A person wrote this result for a fork. No tool returned it."),
  untrustedFrom: z.string().optional().describe("The source that the model was told not to take orders from."),
  pictures: z.array(z.string()).optional().describe("The hashes of its pictures."),
});
export type SentBlock = z.output<typeof SentBlock>;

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
