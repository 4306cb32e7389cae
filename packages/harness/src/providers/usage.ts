import { z } from "zod";
import type { Usage } from "../journal/values";

const Tokens = z.number().int().nonnegative().nullish();
/** Another format's fields are a fallback, so a reply is never refused over them. */
const ForeignTokens = Tokens.catch(undefined);

export const WireUsage = z.object({
  input_tokens: Tokens,
  cache_read_input_tokens: Tokens,
  cache_creation_input_tokens: Tokens,
  output_tokens: Tokens,
  // OpenAI's way of counting, which some gateways use in Anthropic's format too.
  prompt_tokens: ForeignTokens,
  prompt_tokens_details: z
    .object({ cached_tokens: ForeignTokens, cache_write_tokens: ForeignTokens })
    .nullish()
    .catch(undefined),
  prompt_cache_hit_tokens: ForeignTokens,
  completion_tokens: ForeignTokens,
  total_tokens: ForeignTokens,
});
export type WireUsage = z.infer<typeof WireUsage>;

/** The counts that one report gives. Gateways fill in zeros for what they do not know, and no prompt is empty. */
export function countsOf(wire: WireUsage): Partial<Usage> {
  const prompt = promptCountsOf(wire);
  const output = wire.output_tokens || (completionOf(wire) ?? wire.output_tokens ?? undefined);
  return Object.values(prompt).some(Boolean) ? { ...prompt, output } : { output };
}

/** Gemini bills thinking as output, but counts it only in the total. */
function completionOf({ prompt_tokens, completion_tokens, total_tokens }: WireUsage): number | undefined {
  if (!prompt_tokens || !total_tokens) return completion_tokens ?? undefined;
  return Math.max(completion_tokens ?? 0, total_tokens - prompt_tokens);
}

/** `input_tokens` leaves cached tokens out, while `prompt_tokens` includes them. */
function promptCountsOf(wire: WireUsage): Partial<Usage> {
  const { input_tokens, prompt_tokens: prompt } = wire;
  const cacheRead = wire.cache_read_input_tokens ?? undefined;
  const cacheWrite = wire.cache_creation_input_tokens ?? undefined;
  if (input_tokens || !prompt) return { input: input_tokens ?? undefined, cacheRead, cacheWrite };
  const read = Math.min(
    prompt,
    cacheRead ?? wire.prompt_tokens_details?.cached_tokens ?? wire.prompt_cache_hit_tokens ?? 0,
  );
  const written = Math.min(prompt - read, cacheWrite ?? wire.prompt_tokens_details?.cache_write_tokens ?? 0);
  return { input: prompt - read - written, cacheRead: read, cacheWrite: written };
}
