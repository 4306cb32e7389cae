import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import type { Context } from "../../context/context";
import { fromHarness } from "../../context/words";
import { type Image, type InputBlock, type ReplyBlock, type Turn, textOf } from "../../journal/blocks";
import type { Effort } from "../../journal/values";
import { encodeArguments, json } from "../json";
import type { Body } from "../model";
import { extrasFor } from "./native";
import type { Dialect } from "./presets";

interface Target {
  provider: string;
  model: string;
  dialect: Dialect;
  effort: Effort | undefined;
}

interface Message {
  role: "system" | "user" | "assistant" | "tool";
  /** With a comma before it. */
  piece: string;
}

/** The format has no flag for a result that is an error, so its text says so. */
export const errorMark = "[error] ";

/** What Google documents for a call that no Gemini model made. */
const unsigned = { google: { thought_signature: "skip_thought_signature_validator" } };

export class RequestEncoder {
  // Turns never change, so each is written out once however many requests hold it.
  private readonly encodedTurns = new WeakMap<Turn, Message[]>();
  private readonly filler: Message;

  constructor(private readonly target: Target) {
    this.filler = this.reply([{ type: "text", text: "Noted." }]);
  }

  encode({ instructions, tools, turns, pictures }: Context, maxTokens: number): Body {
    const { model, dialect, effort } = this.target;
    const head = {
      model,
      [dialect.tokenLimitField]: maxTokens,
      stream: true,
      stream_options: dialect.askForUsage ? { include_usage: true } : undefined,
      [dialect.effortField]: effort && (dialect.effortField === "reasoning" ? { effort } : effort),
    };
    const definitions = tools.map(({ name, description, inputSchema }) => ({
      type: "function",
      function: { name, description, parameters: inputSchema },
    }));
    const messages = [
      ...(instructions.trim() ? [message("system", { content: instructions })] : []),
      ...turns.flatMap((turn) => this.messagesOf(turn, pictures)),
    ];
    const [first = "", ...rest] = (dialect.alternateRoles ? this.alternating(messages) : messages).map(
      ({ piece }) => piece,
    );
    return [
      json(head).slice(0, -1),
      ...(tools.length > 0 ? [`,"tools":${json(definitions)}`] : []),
      ...[`,"messages":[${first.slice(1)}`, ...rest, "]}"],
    ];
  }

  private alternating(messages: Message[]): Message[] {
    return messages.flatMap((next, index) => {
      const before = messages[index - 1]?.role;
      return next.role === "user" && (before === "user" || before === "tool") ? [this.filler, next] : [next];
    });
  }

  private messagesOf(turn: Turn, pictures: Context["pictures"]): Message[] {
    let messages = this.encodedTurns.get(turn);
    if (!messages) {
      if (turn.role === "user") messages = this.input(turn.blocks, pictures);
      else messages = turn.blocks.some(isSaid) ? [this.reply(turn.blocks)] : [];
      this.encodedTurns.set(turn, messages);
    }
    return messages;
  }

  /** A result can hold only text, so its pictures follow in a message of the user's. */
  private input(blocks: readonly InputBlock[], pictures: Context["pictures"]): Message[] {
    const results = blocks.filter((block) => block.type === "result");
    const texts = blocks.filter((block) => block.type === "text" && isSaid(block));
    const parts = [
      ...results.flatMap(({ callId, images }) =>
        images
          ? [
              { type: "text", text: fromHarness(`The pictures in the result of ${this.idOf(callId)}:`) },
              ...images.map((image) => encodeImage(image, pictures?.get(image.sha256))),
            ]
          : [],
      ),
      ...texts.map(({ text }) => ({ type: "text", text })),
    ];
    return [
      ...results.map(({ callId, text, isError }) =>
        message("tool", { tool_call_id: this.idOf(callId), content: isError ? errorMark + text : text }),
      ),
      ...(parts.length > 0 ? [message("user", { content: parts.length === 1 ? texts[0]?.text : parts })] : []),
    ];
  }

  private reply(blocks: readonly ReplyBlock[]): Message {
    const { provider, dialect } = this.target;
    const { thinking, calls: extras = [], ...reasoning } = extrasFor(provider, blocks);
    const text = textOf(blocks.filter(isSaid));
    const thought = thinking && { type: "thinking", thinking: [{ type: "text", text: thinking }] };
    const calls = blocks
      .filter((block) => block.type === "call")
      .map(({ id, name, input }, index) => ({
        id: this.idOf(id),
        type: "function",
        function: { name, arguments: encodeArguments(input) },
        extra_content:
          extras[index] ?? (dialect.insistsOn === "thought_signature" && index === 0 ? unsigned : undefined),
      }));
    return message("assistant", {
      content: thought ? [thought, ...(text ? [{ type: "text", text }] : [])] : text || null,
      reasoning_content: dialect.insistsOn === "reasoning_content" ? "" : undefined,
      ...reasoning,
      tool_calls: calls.length > 0 ? calls : undefined,
    });
  }

  /** An id that the server would refuse, as another provider's may be, gets a stand-in that is the same every time. */
  private idOf(id: string): string {
    const { shortCallIds } = this.target.dialect;
    if (shortCallIds ? /^[a-z\d]{9}$/i.test(id) : id.length <= 40) return id;
    const digest = createHash("sha256").update(id).digest("base64").replace(/\W/g, "");
    return shortCallIds ? digest.slice(0, 9) : `call_${digest.slice(0, 24)}`;
  }
}

function message(role: Message["role"], fields: object): Message {
  return { role, piece: `,${json({ role, ...fields })}` };
}

function isSaid(block: InputBlock | ReplyBlock): boolean {
  return block.type === "call" || (block.type === "text" && block.text.trim() !== "");
}

/** Always as data: Ollama fetches no address. */
function encodeImage({ mediaType }: Image, content: Uint8Array | undefined): object {
  assert(content, "A picture of the context was not loaded");
  return {
    type: "image_url",
    image_url: { url: `data:${mediaType};base64,${Buffer.from(content).toString("base64")}` },
  };
}
