import { newId } from "../model/server";
import type { ReplyStep, ScriptedBlock, Usage } from "../model/steps";
import { chunks } from "../model/stream";
import type { Block, Body } from "./body";
import type { Meter, PromptUsage } from "./meters";
import type { Traits } from "./models";
import type { SignatureChain } from "./signatures";
import type { Prefix } from "./usage";

export type StreamEvent = { type: string; [field: string]: unknown };

/** A scripted reply in both of its wire forms. */
export type Reply = {
  message: { content: Block[]; stop_reason: string; usage: Usage };
  events: StreamEvent[];
  /** The output tokens that have been produced once this many of the events have gone out. */
  outputAfter(eventsSent: number): number;
};

export type Prompt = { body: Body; traits: Traits; chain: SignatureChain; prefixes: Prefix[] };

/** `pieces` holds, for each delta, what the model wrote for it, shown or not. */
type Rendered = { whole: Block; start: object; deltas: object[]; pieces: string[] };
type Rendering = { replyId: string; chain: SignatureChain; showsThinking: boolean; chunkChars: number | undefined };

export function buildReply({ blocks, options }: ReplyStep, prompt: Prompt, meter: Meter): Reply {
  const { body, traits, chain, prefixes } = prompt;
  const display = body.thinking?.type === "disabled" ? "omitted" : (body.thinking?.display ?? traits.displayByDefault);
  const replyId = newId("msg");
  const { chunkChars } = options;
  const rendered = blocks.map((block) => {
    const result = render(block, { replyId, chain, showsThinking: display === "summarized", chunkChars });
    chain.add("assistant", result.whole);
    return result;
  });

  const content = rendered.map(({ whole }) => whole);
  const written = blocks.map((block) => ("text" in block ? block.text : JSON.stringify(block))).join("");
  const output = meter.output(body, content, meter.tokensIn(written));
  const usage = usageOf(meter.prompt(prefixes, traits), output, options.usage);
  const stop = {
    stop_reason: options.stopReason ?? (blocks.some(({ type }) => type === "call") ? "tool_use" : "end_turn"),
    stop_sequence: null,
    stop_details: options.stopDetails ?? null,
  };
  const head = { id: replyId, type: "message", role: "assistant", model: body.model };
  const opening = { content: [], stop_reason: null, stop_sequence: null, stop_details: null };
  const { cache_creation: _onlyAtStart, ...finalUsage } = usage;
  const events = [
    { type: "message_start", message: { ...head, ...opening, usage: { ...usage, output_tokens: 1 } } },
    { type: "ping" },
    ...rendered.flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: stop, usage: finalUsage },
    { type: "message_stop" },
  ];

  function outputAfter(eventsSent: number): number {
    const sent: StreamEvent[] = events.slice(0, eventsSent);
    if (sent.some(({ type }) => type === "message_delta")) return usage.output_tokens;
    const deltas = sent.filter(({ type }) => type === "content_block_delta").length;
    const produced = rendered.flatMap(({ pieces }) => pieces).slice(0, deltas);
    return Math.min(usage.output_tokens, meter.tokensIn(produced.join("")));
  }
  return { message: { ...head, ...stop, content, usage }, events, outputAfter };
}

function usageOf(input: PromptUsage, output: number, scripted: Partial<Usage> = {}): Usage {
  const written = scripted.cache_creation_input_tokens;
  const split =
    written === undefined ? input.cache_creation : { ephemeral_5m_input_tokens: written, ephemeral_1h_input_tokens: 0 };
  return { ...input, cache_creation: split, output_tokens: output, ...scripted };
}

function render(block: ScriptedBlock, { replyId, chain, showsThinking, chunkChars }: Rendering): Rendered {
  switch (block.type) {
    case "text": {
      const pieces = chunks(block.text, chunkChars);
      return {
        whole: { type: "text", text: block.text },
        start: { type: "text", text: "" },
        deltas: pieces.map((text) => ({ type: "text_delta", text })),
        pieces,
      };
    }
    case "thinking": {
      const shown = showsThinking ? block.text : "";
      const signature = chain.sign(replyId, shown);
      const pieces = chunks(shown, chunkChars);
      const deltas = pieces.map((thinking) => ({ type: "thinking_delta", thinking }));
      return {
        whole: { type: "thinking", thinking: shown, signature },
        start: { type: "thinking", thinking: "", signature: "" },
        deltas: [...deltas, { type: "signature_delta", signature }],
        pieces: [...pieces, showsThinking ? "" : block.text],
      };
    }
    case "redacted": {
      const whole: Block = { type: "redacted_thinking", data: chain.sign(replyId, "") };
      return { whole, start: whole, deltas: [], pieces: [] };
    }
    case "call": {
      const head = { type: "tool_use", id: block.id ?? newId("toolu"), name: block.name } as const;
      const pieces = ["", ...chunks(block.json, chunkChars)];
      return {
        whole: { ...head, input: objectIn(block.json) },
        start: { ...head, input: {}, caller: { type: "direct" } },
        deltas: pieces.map((partial_json) => ({ type: "input_json_delta", partial_json })),
        pieces,
      };
    }
  }
}

function objectIn(json: string): Record<string, unknown> {
  try {
    const value: unknown = JSON.parse(json);
    return typeof value === "object" && !Array.isArray(value) ? { ...value } : {};
  } catch {
    return {};
  }
}
