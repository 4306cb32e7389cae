import { z } from "zod";
import { refuse } from "../model/refusal";

const TextPart = z.strictObject({ type: z.literal("text"), text: z.string() });
const ImagePart = z.strictObject({
  type: z.literal("image_url"),
  image_url: z.strictObject({ url: z.string().regex(/^data:image\/(png|jpeg|gif|webp);base64,/) }),
});
const ThinkingPart = z.strictObject({ type: z.literal("thinking"), thinking: z.array(TextPart) });
const ToolName = z.string().regex(/^[a-zA-Z0-9_-]{1,64}$/);

const Call = z.strictObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.strictObject({ name: z.string().min(1), arguments: z.string() }),
  extra_content: z.strictObject({ google: z.strictObject({ thought_signature: z.string() }) }).optional(),
});

const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: z.string().min(1) }),
  z.strictObject({
    role: z.literal("user"),
    content: z.union([z.string().min(1), z.array(z.discriminatedUnion("type", [TextPart, ImagePart])).min(1)]),
  }),
  z.strictObject({
    role: z.literal("assistant"),
    content: z.union([z.string(), z.array(z.discriminatedUnion("type", [TextPart, ThinkingPart]))]).nullish(),
    tool_calls: z.array(Call).min(1).optional(),
    reasoning: z.string().optional(),
    reasoning_content: z.string().optional(),
    reasoning_details: z
      .array(z.looseObject({ text: z.string().optional(), signature: z.string().optional() }))
      .optional(),
  }),
  z.strictObject({ role: z.literal("tool"), tool_call_id: z.string(), content: z.string() }),
]);
export type Message = z.infer<typeof Message>;
export type AssistantMessage = Extract<Message, { role: "assistant" }>;

const Effort = z.enum(["low", "medium", "high", "xhigh", "max"]);

const Chat = z.strictObject({
  model: z.string(),
  messages: z.array(Message).min(1),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        function: z.strictObject({
          name: ToolName,
          description: z.string(),
          parameters: z.looseObject({ type: z.literal("object") }),
        }),
      }),
    )
    .min(1)
    .max(128)
    .optional(),
  max_tokens: z.int().positive().optional(),
  max_completion_tokens: z.int().positive().optional(),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  reasoning_effort: Effort.optional(),
  reasoning: z.strictObject({ effort: Effort }).optional(),
});
export type Chat = z.infer<typeof Chat>;

export function parseChat(json: unknown): Chat {
  const { data, error } = Chat.safeParse(json);
  return data ?? refuse(`${error.issues[0]?.path.join(".")}: ${error.issues[0]?.message}`);
}

/** In whichever field its server keeps it. */
export function reasoningOf({
  reasoning,
  reasoning_content,
  reasoning_details,
  content,
}: AssistantMessage): string | undefined {
  const parts = Array.isArray(content) ? content.find((part) => part.type === "thinking")?.thinking : undefined;
  return (reasoning_details ?? parts)?.map(({ text }) => text).join("") ?? reasoning ?? reasoning_content;
}

/** The request in the shape of Anthropic's, so that one test can read what either mock was sent. */
export function asMessages({ model, messages, tools, max_tokens, max_completion_tokens }: Chat): object {
  const turns: { role: string; content: object[] }[] = [];
  for (const [index, message] of messages.entries()) {
    if (message.role === "system") continue;
    const last = turns.at(-1);
    if (last && message.role !== "assistant" && messages[index - 1]?.role === "tool")
      last.content.push(...blocksOf(message));
    else turns.push({ role: message.role === "assistant" ? "assistant" : "user", content: blocksOf(message) });
  }
  return {
    model,
    max_tokens: max_tokens ?? max_completion_tokens,
    system: messages.filter(({ role }) => role === "system").flatMap(blocksOf),
    tools: tools?.map(({ function: { parameters, ...tool } }) => ({ ...tool, input_schema: parameters })),
    messages: turns,
  };
}

function blocksOf(message: Message): object[] {
  const { content } = message;
  if (message.role === "tool") {
    const text = message.content.replace(/^\[error\] /, "");
    return [
      {
        type: "tool_result",
        tool_use_id: message.tool_call_id,
        content: text,
        is_error: text !== content || undefined,
      },
    ];
  }
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  if (message.role !== "assistant") return parts;
  const thinking = reasoningOf(message);
  return [
    ...(thinking ? [{ type: "thinking", thinking }] : []),
    ...parts.filter(({ type }) => type === "text"),
    ...(message.tool_calls ?? []).map(({ id, function: { name, arguments: input } }) => ({
      type: "tool_use",
      id,
      name,
      input: JSON.parse(input),
    })),
  ];
}
