import { z } from "zod";
import type { ReplyBlock } from "../../journal/blocks";
import type { Usage } from "../../journal/values";
import { noUsage, usageKinds } from "../../money/price";
import { parseObject } from "../../tools/arguments";
import type { SendOptions } from "../model";
import { countsOf, WireUsage } from "../usage";
import { nativeFormat } from "./encode";

const Fields = z.record(z.string(), z.unknown());
export const WireError = z.object({ type: z.string().optional(), message: z.string().optional() });

const StreamEvent = z.discriminatedUnion("type", [
  z.object({ type: z.literal("message_start"), message: z.object({ usage: WireUsage.nullish() }) }),
  z.object({ type: z.literal("content_block_start"), index: z.number(), content_block: Fields }),
  z.object({ type: z.literal("content_block_delta"), index: z.number(), delta: Fields }),
  z.object({
    type: z.literal("message_delta"),
    delta: z.object({
      stop_reason: z.string().nullish(),
      stop_details: z.object({ category: z.string().nullish() }).nullish(),
    }),
    usage: WireUsage.nullish(),
  }),
  z.object({ type: z.literal("message_stop") }),
  z.object({ type: z.literal("error"), error: WireError }),
]);
const knownEvents = new Set<unknown>(StreamEvent.options.map((option) => option.shape.type.value));

interface OpenBlock {
  fields: Record<string, unknown>;
  inputJson: string;
}

/** Puts a streamed reply together. Unlike the SDK's helper, it never repairs arguments that were cut off. */
export class ReplyReader {
  complete = false;
  stopReason: string | null = null;
  refusalCategory: string | null = null;
  error: z.infer<typeof WireError> | null = null;
  begun = false;
  readonly usage: Usage = { ...noUsage };
  /** Whether the provider has counted the prompt, and whether it has counted the reply since its start. */
  hasInput = false;
  hasOutput = false;
  streamedBytes = 0;

  private readonly open = new Map<number, OpenBlock>();
  /** The block that the last delta of each kind belonged to. */
  private readonly lastBlock: { text?: OpenBlock; thinking?: OpenBlock } = {};

  constructor(private readonly onDelta: SendOptions["onDelta"]) {}

  /** Takes one frame's data. Events of unknown types are passed over; malformed ones throw. */
  read(data: string): void {
    const fields = Fields.parse(JSON.parse(data));
    if (!knownEvents.has(fields.type)) return;
    const event = StreamEvent.parse(fields);
    switch (event.type) {
      case "message_start":
        this.begun = true;
        this.count(event.message.usage);
        break;
      case "content_block_start":
        this.startBlock(event.index, event.content_block);
        break;
      case "content_block_delta":
        this.extend(this.open.get(event.index), event.delta);
        break;
      case "message_delta":
        this.stopReason = event.delta.stop_reason ?? this.stopReason;
        this.refusalCategory = event.delta.stop_details?.category ?? null;
        if (this.count(event.usage).output !== undefined) this.hasOutput = true;
        break;
      case "message_stop":
        this.complete = true;
        break;
      case "error":
        this.error = event.error;
        break;
    }
  }

  blocks(): ReplyBlock[] {
    return [...this.open.values()].flatMap(toNeutral);
  }

  private startBlock(index: number, fields: Record<string, unknown>): void {
    const block = { fields, inputJson: "" };
    this.open.set(index, block);
    if (fields.type === "text" || fields.type === "thinking")
      this.show(block, fields.type, string(fields[fields.type]));
  }

  private extend(block: OpenBlock | undefined, delta: Record<string, unknown>): void {
    if (!block) throw new Error("A delta came for a block that was never started");
    const { fields } = block;
    if (delta.type === "text_delta" || delta.type === "thinking_delta") {
      const kind = delta.type === "text_delta" ? "text" : "thinking";
      fields[kind] = string(fields[kind]) + string(delta[kind]);
      this.show(block, kind, string(delta[kind]));
    } else if (delta.type === "input_json_delta") {
      block.inputJson += string(delta.partial_json);
      this.streamedBytes += Buffer.byteLength(string(delta.partial_json));
    } else if (delta.type === "signature_delta") {
      fields.signature = string(fields.signature) + string(delta.signature);
    } else if (delta.type === "compaction_delta") {
      Object.assign(fields, delta, { type: fields.type });
    }
  }

  /** Blocks are set apart by an empty line, as they are in the finished reply. */
  private show(block: OpenBlock, kind: "text" | "thinking", text: string): void {
    if (!text) return;
    const gap = (this.lastBlock[kind] ?? block) === block ? "" : "\n\n";
    this.lastBlock[kind] = block;
    this.streamedBytes += Buffer.byteLength(text);
    this.onDelta(`${kind}.delta`, gap + text);
  }

  /** The counts are running totals, and the input counts can change too. */
  private count(wire: WireUsage | null | undefined): Partial<Usage> {
    const counts = countsOf(wire ?? {});
    if (counts.input !== undefined) this.hasInput = true;
    for (const kind of usageKinds) this.usage[kind] = counts[kind] ?? this.usage[kind];
    return counts;
  }
}

function toNeutral({ fields, inputJson }: OpenBlock): ReplyBlock[] {
  const native = { format: nativeFormat, block: fields };
  switch (fields.type) {
    case "text":
      return [{ type: "text", text: string(fields.text) }];
    case "thinking":
    case "redacted_thinking":
      return [{ type: "reasoning", text: string(fields.thinking), native }];
    case "tool_use": {
      const input = inputJson || JSON.stringify(fields.input ?? {});
      return [{ type: "call", id: string(fields.id), name: string(fields.name), input }];
    }
    default: {
      const parsed = parseObject(inputJson);
      return [
        { type: "opaque", native: parsed.ok ? { ...native, block: { ...fields, input: parsed.input } } : native },
      ];
    }
  }
}

function string(value: unknown): string {
  return typeof value === "string" ? value : "";
}
