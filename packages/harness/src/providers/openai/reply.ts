import type { ReplyBlock } from "../../journal/blocks";
import type { Usage } from "../../journal/values";
import type { SendOptions } from "../model";
import { countsOf } from "../usage";
import { extendCalls, type OpenCall } from "./calls";
import { Chunk, type ChunkDelta } from "./chunk";
import { type Extras, nativeOf } from "./native";

type Detail = Record<string, unknown>;

/** Puts a streamed reply together. */
export class ReplyReader {
  begun = false;
  /** The stream's closing frame has come. Usage and errors can follow a finish reason, so only this ends the reading. */
  isDone = false;
  finishReason: string | null = null;
  error: unknown;
  counts: Partial<Usage> = {};
  streamedBytes = 0;

  private text = "";
  private shownReasoning = "";
  private readonly reasoning: Pick<Extras, "reasoning" | "reasoning_content" | "thinking"> = {};
  private readonly details: Detail[] = [];
  private readonly calls: OpenCall[] = [];

  constructor(private readonly onDelta: SendOptions["onDelta"]) {}

  /** Takes one frame's data. A malformed one throws. */
  read(data: string): void {
    this.isDone = data.trim() === "[DONE]";
    if (this.isDone) return;
    const parsed: unknown = JSON.parse(data);
    const { choices, usage, error } = Chunk.parse(Array.isArray(parsed) ? parsed[0] : parsed);
    const [choice] = choices ?? [];
    this.begun ||= choices != null;
    this.error ??= error ?? choice?.error ?? undefined;
    this.finishReason = choice?.finish_reason || this.finishReason;
    if (choice?.delta) this.extend(choice.delta);
    const { output, ...prompt } = countsOf(usage ?? {});
    this.counts = { ...this.counts, ...prompt, output: output || this.counts.output };
  }

  blocks(provider: string): ReplyBlock[] {
    const { text, details, shownReasoning } = this;
    // OpenRouter sends its text in both forms, and wants back the one with the signatures.
    const reasoning = details.length > 0 ? { reasoning_details: details } : this.reasoning;
    const calls = this.calls.filter(({ name, input }) => name || input);
    const blocks: ReplyBlock[] = [];
    if (Object.keys(reasoning).length > 0)
      blocks.push({ type: "reasoning", text: shownReasoning, native: nativeOf(provider, reasoning) });
    if (text) blocks.push({ type: "text", text });
    // Unlike thinking, these are not bound to what came before, and so stay through every edit of the context.
    if (calls.some(({ extra }) => extra))
      blocks.push({ type: "opaque", native: nativeOf(provider, { calls: calls.map(({ extra }) => extra ?? null) }) });
    for (const { id, name, input } of calls)
      blocks.push({ type: "call", id, name: name || "unnamed", input: input.trim() ? input : "{}" });
    return blocks;
  }

  private extend(delta: ChunkDelta): void {
    const parts = typeof delta.content === "string" ? [{ text: delta.content, thinking: null }] : (delta.content ?? []);
    const thinking = parts.flatMap((part) => part.thinking?.map(({ text }) => text ?? "") ?? []).join("");
    const fragments = { reasoning: delta.reasoning, reasoning_content: delta.reasoning_content, thinking };
    for (const field of ["reasoning", "reasoning_content", "thinking"] as const) {
      if (fragments[field]) this.reasoning[field] = (this.reasoning[field] ?? "") + fragments[field];
    }
    const details = delta.reasoning_details ?? [];
    for (const detail of details) extendDetails(this.details, detail);

    const thought = Object.values(fragments).find(Boolean) ?? details.map(wordsOf).join("");
    this.shownReasoning += this.show("thinking.delta", thought);
    this.text += this.show("text.delta", parts.map(({ text }) => text ?? "").join("") + (delta.refusal ?? ""));
    for (const call of delta.tool_calls ?? []) {
      extendCalls(this.calls, call);
      this.streamedBytes += Buffer.byteLength((call.function?.name ?? "") + (call.function?.arguments ?? ""));
    }
  }

  private show(type: Parameters<SendOptions["onDelta"]>[0], text: string): string {
    this.streamedBytes += Buffer.byteLength(text);
    if (text) this.onDelta(type, text);
    return text;
  }
}

/** Text comes in fragments, with the signature last. An encrypted item comes whole. */
function extendDetails(details: Detail[], fragment: Detail): void {
  const last = details.at(-1);
  const goesOn = last && last.type === fragment.type && last.index === fragment.index && !last.signature;
  if (!goesOn || fragment.data !== undefined) {
    details.push({ ...fragment });
    return;
  }
  for (const [field, value] of Object.entries(fragment)) {
    if (field === "text" || field === "summary") last[field] = `${last[field] ?? ""}${value ?? ""}`;
    else if (value) last[field] = value;
  }
}

function wordsOf({ text, summary }: Detail): string {
  const words = text ?? summary;
  return typeof words === "string" ? words : "";
}
