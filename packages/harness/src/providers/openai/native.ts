import { z } from "zod";
import type { ReplyBlock } from "../../journal/blocks";

const nativeFormat = "openai";

/** The parts of a reply that only its own provider understands, named as they were on the wire. */
const Extras = z.object({
  reasoning: z.string().optional(),
  reasoning_content: z.string().optional(),
  reasoning_details: z.array(z.record(z.string(), z.unknown())).optional(),
  /** Mistral's, which stands in `content`. */
  thinking: z.string().optional(),
  /** For each call, its `extra_content`. Gemini's signatures are in there. */
  calls: z.array(z.unknown()).optional(),
});
export type Extras = z.infer<typeof Extras>;

export function nativeOf(provider: string, extras: Extras): { format: string; block: Record<string, unknown> } {
  return { format: nativeFormat, block: { provider, ...extras } };
}

/** Nothing of another provider's: a signature means nothing to it, and many refuse a field that they do not know. */
export function extrasFor(provider: string, blocks: readonly ReplyBlock[]): Extras {
  const own = blocks.flatMap((block) =>
    "native" in block && block.native.format === nativeFormat && block.native.block.provider === provider
      ? (Extras.safeParse(block.native.block).data ?? [])
      : [],
  );
  return Object.assign({}, ...own);
}
