import { z } from "zod";
import { refuse } from "../model/refusal";
import { limits } from "./limits";
import { efforts } from "./models";

const matching = (pattern: RegExp): z.ZodString =>
  z.string().regex(pattern, `String should match pattern '${pattern.source}'`);

const CacheControl = z.strictObject({ type: z.literal("ephemeral"), ttl: z.enum(["5m", "1h"]).optional() });
const cacheable = { cache_control: CacheControl.nullish() };
const CallId = matching(/^[a-zA-Z0-9_-]+$/);
const JsonObject = z.record(z.string(), z.unknown(), "Input should be an object");
const Source = z.looseObject({ type: z.string(), media_type: z.string().optional(), data: z.string().optional() });

const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string(),
  citations: z.array(z.unknown()).nullish(),
  ...cacheable,
});
const Image = z.strictObject({ type: z.literal("image"), source: Source, ...cacheable });
const Document = z.strictObject({
  type: z.literal("document"),
  source: Source,
  title: z.string().nullish(),
  context: z.string().nullish(),
  citations: JsonObject.nullish(),
  ...cacheable,
});
const ToolUse = z.strictObject({
  type: z.literal("tool_use"),
  id: CallId,
  name: z.string().min(1),
  input: JsonObject,
  caller: JsonObject.optional(),
  toolset_name: z.string().nullish(),
  ...cacheable,
});

/** Wherever the API takes blocks it also takes a string, which means one text block. */
function blocksOf<T extends z.ZodType>(block: T): z.ZodType<z.output<T>[]> {
  const asBlocks = (text: string): object[] => (text === "" ? [] : [{ type: "text", text }]);
  return z.preprocess((value) => (typeof value === "string" ? asBlocks(value) : value), z.array(block));
}

const ToolResult = z.strictObject({
  type: z.literal("tool_result"),
  tool_use_id: CallId,
  content: blocksOf(z.discriminatedUnion("type", [Text, Image, Document])).default([]),
  is_error: z.boolean().optional(),
  status: z.enum(["running", "completed", "failed"]).optional(),
  ...cacheable,
});
const Thinking = z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() });
const Redacted = z.strictObject({ type: z.literal("redacted_thinking"), data: z.string() });
const Block = z.discriminatedUnion("type", [Text, Image, Document, ToolUse, ToolResult, Thinking, Redacted]);
const Message = z.strictObject({ role: z.enum(["user", "assistant", "system"]), content: blocksOf(Block) });

const Tool = z.strictObject({
  type: z.literal("custom").nullish(),
  name: matching(/^[a-zA-Z0-9_-]{1,128}$/),
  description: z.string().optional(),
  input_schema: z.looseObject({ type: z.literal("object"), properties: JsonObject.nullish() }),
  input_examples: z.array(JsonObject).optional(),
  strict: z.boolean().optional(),
  defer_loading: z.boolean().optional(),
  eager_input_streaming: z.boolean().nullish(),
  ...cacheable,
});

const thinkingOn = {
  display: z.enum(["summarized", "omitted"]).nullish(),
  block_binding: z.strictObject({ prefix_mismatch_behavior: z.enum(["drop_block", "error"]) }).optional(),
};
const ThinkingConfig = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("adaptive"), ...thinkingOn }),
  z.strictObject({ type: z.literal("between_tools"), ...thinkingOn }),
  z.strictObject({
    type: z.literal("enabled"),
    budget_tokens: z.int().min(limits.thinkingBudgetTokensMin),
    ...thinkingOn,
  }),
  z.strictObject({ type: z.literal("disabled") }),
]);

const Body = z.strictObject({
  model: z.string(),
  max_tokens: z.int().min(0),
  messages: z.array(Message).min(1, "at least one message is required").max(limits.messagesMax),
  system: blocksOf(Text).default([]),
  tools: z.array(Tool).default([]),
  tool_choice: z
    .strictObject({
      type: z.enum(["auto", "any", "tool", "none"]),
      name: z.string().optional(),
      disable_parallel_tool_use: z.boolean().optional(),
    })
    .optional(),
  thinking: ThinkingConfig.optional(),
  output_config: z.strictObject({ effort: z.enum(efforts).nullish(), format: JsonObject.nullish() }).optional(),
  stream: z.boolean().optional(),
  stop_sequences: z.array(z.string()).optional(),
  metadata: z.strictObject({ user_id: z.string().nullish() }).optional(),
  service_tier: z.enum(["auto", "standard_only"]).optional(),
  speed: z.enum(["standard", "fast"]).nullish(),
  inference_geo: z.string().nullish(),
  diagnostics: JsonObject.nullish(),
  context_management: JsonObject.optional(),
  temperature: z.number().optional(),
  top_p: z.number().optional(),
  top_k: z.number().optional(),
  ...cacheable,
});

export type Body = z.output<typeof Body>;
export type Message = z.output<typeof Message>;
export type Block = z.output<typeof Block>;
export type Tool = z.output<typeof Tool>;
export type CacheControl = z.output<typeof CacheControl>;
export type ThinkingBlock = z.output<typeof Thinking | typeof Redacted>;

export function isThinking(block: Block): block is ThinkingBlock {
  return block.type === "thinking" || block.type === "redacted_thinking";
}

export type PlacedBlock = { block: Block; role: Message["role"]; path: string };

/** The blocks of all messages in order, each with the path that an error about it starts with. */
export function placedBlocks(messages: Message[]): PlacedBlock[] {
  return messages.flatMap(({ role, content }, m) =>
    content.map((block, b) => ({ block, role, path: `messages.${m}.content.${b}` })),
  );
}

/** The same, with the blocks inside tool results too. */
export function nestedBlocks(messages: Message[]): PlacedBlock[] {
  return placedBlocks(messages).flatMap((placed) => {
    const inner = placed.block.type === "tool_result" ? placed.block.content : [];
    return [...inner.map((block, i) => ({ ...placed, block, path: `${placed.path}.content.${i}` })), placed];
  });
}

export function parseJson(bytes: Buffer): unknown {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(bytes);
    // Checked in the text, because parsing would hide a value whose key is repeated.
    const unpaired = text.replace(/\\\\|\\ud[89ab]..\\ud[c-f]../gi, "_");
    if (/\\ud[89a-f]/i.test(unpaired)) throw new SyntaxError("no low surrogate in string");
    return JSON.parse(text);
  } catch (error) {
    return refuse(`The request body is not valid JSON: ${error instanceof Error ? error.message : error}`);
  }
}

export function parseBody(json: unknown): Body {
  const parsed = Body.safeParse(json, { error: serverWording });
  if (parsed.success) return parsed.data;
  const [first] = parsed.error.issues.map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
    return `${path.join(".")}: ${issue.message}`;
  });
  return refuse(first ?? parsed.error.message);
}

function serverWording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === "unrecognized_keys") return "Extra inputs are not permitted";
  if (issue.input === undefined) return "Field required";
  if (issue.code === "invalid_type") return `Input should be a valid ${issue.expected}`;
  if (issue.code === "invalid_value")
    return `Input should be ${issue.values.map((v) => `'${String(v)}'`).join(" or ")}`;
  if (issue.code === "too_small") return `Input should be greater than or equal to ${issue.minimum}`;
  return undefined;
}
