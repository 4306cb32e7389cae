import { newId } from "../model/server";
import type { ReplyStep, ScriptedBlock } from "../model/steps";
import { chunks, type Frame, type Stream } from "../model/stream";
import type { Chat } from "./body";
import type { Signatures } from "./rules";
import { habitsOf, type ServerName } from "./servers";

export interface Turn {
  server: ServerName;
  chat: Chat;
  signatures: Signatures;
  /** Null for a server that reports no usage. */
  prompt: { tokens: number; cached: number } | null;
}

/** Scripts name their stop reasons as Anthropic does. Any other goes out as it is. */
const finishReasons: Record<string, string> = { end_turn: "stop", max_tokens: "length", refusal: "content_filter" };

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / 4);
}

export function streamOf(step: ReplyStep, turn: Turn): Stream {
  const { blocks, options } = step;
  const { server, chat } = turn;
  const habits = habitsOf[server];
  const head = { id: newId("chatcmpl"), object: "chat.completion.chunk", model: chat.model };
  const frame = (fields: object, place?: Frame["place"]): Frame => ({ text: data({ ...head, ...fields }), place });
  const choice = (delta: object, finish_reason: string | null = null): object => ({
    choices: [{ index: 0, delta, finish_reason }],
  });

  const calls = blocks.filter((block) => block.type === "call");
  const { stopReason = calls.length > 0 ? "tool_use" : "end_turn" } = options;
  const finish = stopReason === "tool_use" ? habits.afterCalls : (finishReasons[stopReason] ?? stopReason);
  const usage = usageOf(step, turn);
  const deltas = blocks.flatMap((block, index) =>
    block.type === "call"
      ? callDeltas(block, calls.indexOf(block), turn, options.chunkChars)
      : wordDeltas(block, index, turn, options.chunkChars),
  );
  const frames = [
    ...(server === "openrouter" ? [{ text: ": OPENROUTER PROCESSING\n\n", place: "opening" } as const] : []),
    ...(server === "azure" ? [frame({ choices: [], prompt_filter_results: [] }, "opening")] : []),
    frame(choice({ role: "assistant", content: null }), "opening"),
    ...deltas.map((delta) => frame(choice(delta), "delta")),
    frame({ ...choice({}, finish), usage: habits.usage === "finish" ? usage : null }, "stop"),
    ...(habits.usage === "last-choice" ? [frame({ ...choice({ content: "" }), usage })] : []),
    ...(habits.usage === "asked" && chat.stream_options?.include_usage && usage ? [frame({ choices: [], usage })] : []),
    { text: "data: [DONE]\n\n" },
  ];
  return { frames, ping: ": ping\n\n", overloaded: data({ error: { code: 529, message: "Overloaded" } }) };
}

function data(fields: object): string {
  return `data: ${JSON.stringify(fields)}\n\n`;
}

function wordDeltas(
  block: Exclude<ScriptedBlock, { type: "call" }>,
  index: number,
  turn: Turn,
  chars?: number,
): object[] {
  if (block.type === "text") return chunks(block.text, chars).map((content) => ({ content }));
  const field = habitsOf[turn.server].reasoning;
  if (block.type === "redacted" || !field) return [];
  const pieces = chunks(block.text, chars);
  if (field === "thinking")
    return pieces.map((text) => ({ content: [{ type: field, thinking: [{ type: "text", text }] }] }));
  if (field !== "reasoning_details") return pieces.map((text) => ({ [field]: text }));

  const detail = { type: "reasoning.text", format: "anthropic-claude-v1", index };
  return [
    ...pieces.map((text) => ({ reasoning: text, reasoning_details: [{ ...detail, text }] })),
    { reasoning: null, reasoning_details: [{ ...detail, signature: sign(turn, block.text) }] },
  ];
}

function callDeltas(
  call: Extract<ScriptedBlock, { type: "call" }>,
  index: number,
  turn: Turn,
  chars?: number,
): object[] {
  const { server } = turn;
  const { name, json } = call;
  const id = call.id ?? (server === "mistral" ? newId("").slice(1, 10) : newId("call"));
  const whole = { id, function: { name, arguments: json || "{}" } };
  const fragments: Record<string, object[]> = {
    fragments: [
      { index, id, type: "function", function: { name, arguments: "" } },
      ...chunks(json, chars).map((piece) => ({ index, function: { arguments: piece } })),
    ],
    zero: [{ ...whole, index: 0, type: "function" }],
    bare: [whole],
  };
  const signed =
    server === "gemini" && index === 0 ? [{ extra_content: { google: { thought_signature: sign(turn, name) } } }] : [];
  return [...(fragments[habitsOf[server].calls] ?? []), ...signed].map((fragment) => ({ tool_calls: [fragment] }));
}

function sign({ signatures }: Turn, what: string): string {
  const signature = newId("sig");
  signatures.set(signature, what);
  return signature;
}

function usageOf({ blocks, options: { usage = {} } }: ReplyStep, { server, prompt }: Turn): object | null {
  if (!prompt) return null;
  const tokensOf = (some: ScriptedBlock[]): number =>
    tokensIn(some.map((block) => ("text" in block ? block.text : JSON.stringify(block))).join(""));
  const cached = usage.cache_read_input_tokens ?? (usage.input_tokens === undefined ? prompt.cached : 0);
  const prompt_tokens = (usage.input_tokens ?? prompt.tokens - prompt.cached) + cached;
  const output = usage.output_tokens ?? tokensOf(blocks);
  const uncounted = server === "gemini" ? tokensOf(blocks.filter(({ type }) => type === "thinking")) : 0;
  return {
    prompt_tokens,
    completion_tokens: output - uncounted,
    total_tokens: prompt_tokens + output,
    ...(server === "deepseek"
      ? { prompt_cache_hit_tokens: cached }
      : { prompt_tokens_details: { cached_tokens: cached } }),
  };
}
