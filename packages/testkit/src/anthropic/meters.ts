import type { Usage } from "../model/steps";
import type { Block, Body } from "./body";
import type { Traits } from "./models";
import { type Prefix, PromptCache, type Tokenizer } from "./usage";

const charsPerToken = 4;
const toolPreambleTokens = 800;

export type PromptUsage = Omit<Usage, "output_tokens">;

/** How the mock counts what it reports and bills. */
export interface Meter extends Tokenizer {
  prompt(prefixes: Prefix[], traits: Traits): PromptUsage;
  /** For a whole reply, whose blocks were written with `written` tokens. */
  output(body: Body, content: Block[], written: number): number;
}

/** English prose, and a cache that works. */
export class TypicalMeter implements Meter {
  readonly toolPreambleTokens = 0;
  readonly #cache = new PromptCache();

  tokensIn(text: string): number {
    return Math.ceil(text.length / charsPerToken);
  }

  hiddenIn(): number {
    return 0;
  }

  prompt(prefixes: Prefix[], traits: Traits): PromptUsage {
    return this.#cache.use(prefixes, traits);
  }

  output(_body: Body, _content: Block[], written: number): number {
    return Math.max(1, written);
  }
}

/** The most that the API may bill: a token for each byte, a cache that never hits, and replies that use all they may. */
export class DearestMeter implements Meter {
  readonly toolPreambleTokens = toolPreambleTokens;
  /** By signature. */
  readonly #hidden = new Map<string, number>();

  tokensIn(text: string): number {
    return Buffer.byteLength(text);
  }

  hiddenIn({ signature }: { signature: string }): number {
    return this.#hidden.get(signature) ?? 0;
  }

  prompt(prefixes: Prefix[], traits: Traits): PromptUsage {
    return new PromptCache().use(prefixes, traits);
  }

  /** What the reply does not show was thinking, which is billed again in each prompt that holds its block. */
  output({ max_tokens }: Body, content: Block[], written: number): number {
    const thought = content.find((block) => block.type === "thinking");
    if (thought) this.#hidden.set(thought.signature, Math.max(0, max_tokens - written));
    return max_tokens;
  }
}
