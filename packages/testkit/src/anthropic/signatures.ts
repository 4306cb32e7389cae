import { z } from "zod";
import { refuse } from "../model/refusal";
import { type Block, type Body, isThinking, type Message, placedBlocks, type ThinkingBlock } from "./body";
import { canonical, fingerprint } from "./fingerprint";
import type { Traits } from "./models";

/** A signature carries everything needed to check it, so it stays valid with any mock, as real ones never expire. */
const Seal = z.object({
  model: z.string(),
  reply: z.string(),
  text: z.string(),
  /** The instructions, the tools and all earlier content other than thinking. */
  prefix: z.string(),
  /** The thinking block before this one. */
  previous: z.string().nullable(),
});
type Seal = z.output<typeof Seal>;

/** Follows a conversation block by block: first to check the request's thinking, then to sign the reply's. */
export class SignatureChain {
  #prefix: string;
  #previous: string | null = null;

  constructor(private readonly body: Body) {
    const tools = body.tools.filter((tool) => !tool.defer_loading).map(canonical);
    this.#prefix = fingerprint(body.system.map(canonical), tools.sort());
  }

  add(role: Message["role"], block: Block): void {
    if (isThinking(block)) this.#previous = fingerprint(signatureOf(block));
    else this.#prefix = fingerprint(this.#prefix, role, canonical(block));
  }

  sign(reply: string, text: string): string {
    const { model } = this.body;
    return encode({ model, reply, text: fingerprint(text), prefix: this.#prefix, previous: this.#previous });
  }

  /** The first block sent may name a predecessor that is gone: removing the oldest thinking is allowed. */
  fits(seal: Seal): boolean {
    return seal.prefix === this.#prefix && (this.#previous === null || seal.previous === this.#previous);
  }
}

/** Refuses forged, edited or rebound thinking, and returns the chain as it stands at the end of the request. */
export function checkSignatures(body: Body, traits: Traits): SignatureChain {
  checkLatestTurn(body.messages);
  const chain = new SignatureChain(body);
  const dropsMisfits =
    body.thinking?.type !== "disabled" && body.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";

  for (const { block, role, path } of placedBlocks(body.messages)) {
    if (isThinking(block)) {
      const seal = decode(signatureOf(block));
      const invalid = `${path}: Invalid \`${block.type === "thinking" ? "signature" : "data"}\` in \`${block.type}\` block`;
      if (seal?.text !== fingerprint(block.type === "thinking" ? block.thinking : "")) refuse(invalid);
      if (seal.model !== body.model) continue;
      if (traits.bindsSignatures && !chain.fits(seal)) {
        if (dropsMisfits) continue;
        refuse(`${invalid}. The block is bound to a different conversation.`);
      }
    }
    chain.add(role, block);
  }
  return chain;
}

function checkLatestTurn(messages: Message[]): void {
  const index = messages.findLastIndex((message) => message.role === "assistant");
  const signatures = messages[index]?.content.filter(isThinking).map(signatureOf) ?? [];
  const replies = new Set(signatures.flatMap((signature) => decode(signature)?.reply ?? []));
  if (replies.size > 1 || new Set(signatures).size < signatures.length) {
    refuse(
      `messages.${index}: \`thinking\` or \`redacted_thinking\` blocks in the latest assistant message cannot be modified.`,
    );
  }
}

function signatureOf(block: ThinkingBlock): string {
  return block.type === "thinking" ? block.signature : block.data;
}

function encode(seal: Seal): string {
  return Buffer.from(JSON.stringify({ ...seal, check: fingerprint(seal) })).toString("base64");
}

function decode(signature: string): Seal | undefined {
  try {
    const seal = Seal.parse(JSON.parse(Buffer.from(signature, "base64").toString()));
    return encode(seal) === signature ? seal : undefined;
  } catch {
    return undefined;
  }
}
