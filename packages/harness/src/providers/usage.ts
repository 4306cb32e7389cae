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
  // Some gateways stream in Anthropic's format and count in OpenAI's.
  prompt_tokens: ForeignTokens,
  prompt_tokens_details: z.object({ cached_tokens: ForeignTokens }).nullish().catch(undefined),
  completion_tokens: ForeignTokens,
});
export type WireUsage = z.infer<typeof WireUsage>;

/** The counts that one report gives. Gateways fill in zeros for what they do not know, and no prompt is empty. */
export function countsOf(wire: WireUsage): Partial<Usage> {
  const prompt = promptCountsOf(wire);
  const output = wire.output_tokens || (wire.completion_tokens ?? wire.output_tokens ?? undefined);
  return Object.values(prompt).some(Boolean) ? { ...prompt, output } : { output };
}

/** `input_tokens` leaves cached tokens out, while `prompt_tokens` includes them. */
function promptCountsOf(wire: WireUsage): Partial<Usage> {
  const { input_tokens, prompt_tokens: prompt } = wire;
  const cacheRead = wire.cache_read_input_tokens ?? undefined;
  const cacheWrite = wire.cache_creation_input_tokens ?? undefined;
  if (input_tokens || !prompt) return { input: input_tokens ?? undefined, cacheRead, cacheWrite };
  const read = Math.min(prompt, cacheRead ?? wire.prompt_tokens_details?.cached_tokens ?? 0);
  const written = Math.min(prompt - read, cacheWrite ?? 0);
  return { input: prompt - read - written, cacheRead: read, cacheWrite: written };
}
