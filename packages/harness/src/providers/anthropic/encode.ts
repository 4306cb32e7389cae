import assert from "node:assert/strict";
import type { Context } from "../../context/context";
import type { Image, InputBlock, ReplyBlock, Turn } from "../../journal/blocks";
import type { Effort } from "../../journal/values";
import { encodeArguments, json } from "../json";
import type { Body } from "../model";
import { knownAnthropicModel } from "./catalog";

export const nativeFormat = "anthropic";

const cacheMark = { type: "ephemeral" };
/** Half the lowest `max_tokens` that a spending limit can set: it never has to change, and leaves room to answer. */
const thinkingBudgetTokens = 2_048;

// Turns never change, so each is written out once however many requests hold it.
const encodedTurns = new WeakMap<Turn, string>();

/** The body is written here, not by the SDK, so that a call's arguments go back as the very text that the model wrote. */
export function encodeRequest(model: string, context: Context, maxTokens: number, effort?: Effort): Body {
  const { instructions, tools, turns, pictures } = context;
  const head = {
    model,
    max_tokens: maxTokens,
    stream: true,
    thinking: thinkingFor(model, maxTokens),
    output_config: effort && { effort },
    cache_control: cacheMark,
  };
  const body = [json(head).slice(0, -1)];
  // This second mark lets every thread of an agent share the cache for its tools and instructions.
  if (instructions.trim())
    body.push(`,"system":${json([{ type: "text", text: instructions, cache_control: cacheMark }])}`);
  if (tools.length > 0) {
    const definitions = tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    }));
    body.push(`,"tools":${json(definitions)}`);
  }
  const [first = "", ...rest] = turns.map((turn) => encodeTurn(turn, pictures)).filter(Boolean);
  return [...body, `,"messages":[${first.slice(1)}`, ...rest, "]}"];
}

function thinkingFor(model: string, maxTokens: number): object | undefined {
  const thinking = knownAnthropicModel(model)?.thinking;
  // Without `display`, current models return empty thinking, and say nothing at all between calls.
  if (thinking === "adaptive") return { type: "adaptive", display: "summarized" };
  if (thinking === "budgeted" && maxTokens > thinkingBudgetTokens)
    return { type: "enabled", budget_tokens: thinkingBudgetTokens };
  return undefined;
}

/** The message with a comma before it, or nothing when the turn holds nothing that may be sent. */
function encodeTurn(turn: Turn, pictures: Context["pictures"]): string {
  let encoded = encodedTurns.get(turn);
  if (encoded === undefined) {
    const content =
      turn.role === "user"
        ? turn.blocks.filter(isSendable).map((block) => encodeInput(block, pictures))
        : sendableReply(turn.blocks).map(encodeReply);
    encoded = content.length > 0 ? `,{"role":"${turn.role}","content":[${content.join(",")}]}` : "";
    encodedTurns.set(turn, encoded);
  }
  return encoded;
}

function isSendable(block: InputBlock | ReplyBlock): boolean {
  if (block.type === "text") return block.text.trim() !== "";
  return "native" in block ? block.native.format === nativeFormat : true;
}

/** A message may not end in thinking, as a cut or empty reply does. Leaving out the newest thinking is allowed. */
function sendableReply(blocks: readonly ReplyBlock[]): ReplyBlock[] {
  const sendable = blocks.filter(isSendable);
  return sendable.slice(0, sendable.findLastIndex(({ type }) => type !== "reasoning") + 1);
}

function encodeInput(block: InputBlock, pictures: Context["pictures"]): string {
  if (block.type === "text") return json({ type: "text", text: block.text });
  const images = block.images?.map((image) => encodeImage(image, pictures?.get(image.sha256)));
  return json({
    type: "tool_result",
    tool_use_id: block.callId,
    content: images ? [{ type: "text", text: block.text }, ...images] : block.text,
    is_error: block.isError || undefined,
  });
}

function encodeImage({ mediaType }: Image, content: Uint8Array | undefined): object {
  assert(content, "A picture of the context was not loaded");
  return {
    type: "image",
    source: { type: "base64", media_type: mediaType, data: Buffer.from(content).toString("base64") },
  };
}

function encodeReply(block: ReplyBlock): string {
  if (block.type === "text") return json({ type: "text", text: block.text });
  if (block.type !== "call") return json(block.native.block);
  return `{"type":"tool_use","id":${json(block.id)},"name":${json(block.name)},"input":${encodeArguments(block.input)}}`;
}
