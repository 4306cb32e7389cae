import { z } from "zod";
import { WireUsage } from "../usage";

// Servers leave out, null or blank nearly every field.
const Text = z.string().nullish();

export const CallDelta = z.object({
  index: z.number().nullish(),
  id: Text,
  function: z
    .object({
      name: Text,
      // Some send the arguments already parsed.
      arguments: z.union([z.string(), z.looseObject({}).transform((parsed) => JSON.stringify(parsed))]).nullish(),
    })
    .nullish(),
  extra_content: z.unknown().optional(),
});
export type CallDelta = z.infer<typeof CallDelta>;

const Part = z.object({
  text: Text,
  thinking: z
    .array(z.object({ text: Text }))
    .nullish()
    .catch(undefined),
});

export const ChunkDelta = z.object({
  content: z.union([z.string(), z.array(Part)]).nullish(),
  refusal: Text,
  reasoning: Text.catch(undefined),
  reasoning_content: Text.catch(undefined),
  reasoning_details: z.array(z.record(z.string(), z.unknown())).nullish(),
  tool_calls: z.array(CallDelta).nullish(),
});
export type ChunkDelta = z.infer<typeof ChunkDelta>;

export const Chunk = z.object({
  choices: z
    .array(z.object({ delta: ChunkDelta.nullish(), finish_reason: Text, error: z.unknown().optional() }))
    .nullish(),
  usage: WireUsage.nullish().catch(undefined),
  error: z.unknown().optional(),
});
