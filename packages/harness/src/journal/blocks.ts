import { z } from "zod";

/** A block as its provider wrote it. Only that provider's adapter looks inside, and it goes back unchanged. */
const Native = z.object({ format: z.string(), block: z.record(z.string(), z.unknown()) });

/** One part of a model's reply, in no provider's format. */
export const ReplyBlock = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("reasoning"), text: z.string(), native: Native }),
  z.object({
    type: z.literal("call"),
    id: z.string(),
    name: z.string(),
    /** The raw text that the model wrote: parsing it would reorder keys and round long numbers. */
    input: z.string(),
    /** The name that rules and people use, where the model knows the tool by another. */
    tool: z.string().optional(),
    /** The tool acts on the world. */
    outside: z.literal(true).optional(),
  }),
  z.object({ type: z.literal("opaque"), native: Native }),
]);
export type ReplyBlock = z.infer<typeof ReplyBlock>;
export type CallBlock = Extract<ReplyBlock, { type: "call" }>;

/** A picture in a tool's result. Its bytes are saved beside the journal. */
export const Image = z.object({
  sha256: z.string(),
  mediaType: z.enum(["image/png", "image/jpeg"]),
  bytes: z.int().nonnegative(),
});
export type Image = z.infer<typeof Image>;

/** One part of what the model is told. */
export type InputBlock =
  | { type: "text"; origin: "person" | "harness" | "summary"; text: string }
  | { type: "result"; callId: string; text: string; isError: boolean; images?: Image[] };

export type Turn = { role: "user"; blocks: InputBlock[] } | { role: "assistant"; blocks: ReplyBlock[] };

/** What the model is told about a tool. */
export const ToolSpec = z.object({
  name: z.string(),
  description: z.string(),
  inputSchema: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof ToolSpec>;

/** The name that rules and people use for a call's tool. */
export function toolOf(call: CallBlock): string {
  return call.tool ?? call.name;
}

export function textOf(blocks: readonly ReplyBlock[]): string {
  return blocks.flatMap((block) => (block.type === "text" && block.text ? [block.text] : [])).join("\n\n");
}
