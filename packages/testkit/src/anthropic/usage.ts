import type { Usage } from "../model/steps";
import { type Block, type Body, type CacheControl, isThinking, placedBlocks, type Tool } from "./body";
import { canonical, fingerprint } from "./fingerprint";
import { limits } from "./limits";
import type { Traits } from "./models";

const tokensPerMedium = 1500;

/** The prompt up to and including one tool or block. */
export type Prefix = { key: string; tokens: number; breakpoint: CacheControl | undefined; inRun: boolean };

export interface Tokenizer {
  /** What the API adds to a prompt to explain its tools. */
  readonly toolPreambleTokens: number;
  tokensIn(text: string): number;
  /** The thinking that a signature stands for, beyond the summary that is shown. */
  hiddenIn(block: { signature: string }): number;
}

function tokensOf(item: Block | Tool, tokenizer: Tokenizer): number {
  if (item.type === "image" || item.type === "document") return tokensPerMedium;
  if (item.type === "thinking") return tokenizer.tokensIn(item.thinking) + tokenizer.hiddenIn(item);
  if (item.type === "tool_result") return item.content.reduce((sum, block) => sum + tokensOf(block, tokenizer), 10);
  return tokenizer.tokensIn(item.type === "text" ? item.text : canonical(item));
}

/** Every prefix of the prompt, in the order the cache reads it: tools, instructions, messages. */
export function prefixesOf(body: Body, tokenizer: Tokenizer): Prefix[] {
  const blocks = placedBlocks(body.messages);
  const lastCacheable = blocks.findLast(({ block }) => !isThinking(block))?.block;
  const settings = fingerprint(body.thinking, body.tool_choice, body.output_config?.effort);
  const items = [
    ...[...body.tools, ...body.system].map((item) => ({ item, scope: "" })),
    ...blocks.map(({ block, role }) => ({ item: block, scope: role + settings })),
  ];

  let key = body.model;
  let tokens = body.tools.length > 0 ? tokenizer.toolPreambleTokens : 0;
  return items.map(({ item, scope }, index) => {
    key = fingerprint(key, scope, canonical(item));
    tokens += tokensOf(item, tokenizer);
    const own = "cache_control" in item ? item.cache_control : undefined;
    const breakpoint = own ?? (item === lastCacheable ? body.cache_control : undefined) ?? undefined;
    const inRun =
      (item.type === "tool_use" || item.type === "tool_result") && items[index + 1]?.item.type === item.type;
    return { key, tokens, breakpoint, inRun };
  });
}

/** Entries are written at breakpoints and found by looking back from one. They never expire here. */
export class PromptCache {
  readonly #entries = new Set<string>();

  use(prefixes: Prefix[], traits: Traits): Omit<Usage, "output_tokens"> {
    // A run of calls, or of results, counts as one position when looking back.
    const positions = prefixes.filter((prefix) => !prefix.inRun || prefix.breakpoint);
    const breakpoints = positions.filter((prefix) => prefix.breakpoint && prefix.tokens >= traits.cacheTokensMin);
    const hits = breakpoints.flatMap((breakpoint) => {
      const upToHere = positions.slice(0, positions.indexOf(breakpoint) + 1);
      return upToHere.slice(-limits.cacheLookbackBlocks).filter(({ key }) => this.#entries.has(key));
    });
    for (const { key } of breakpoints) this.#entries.add(key);

    const read = longest(hits);
    const forAnHour = Math.max(read, longest(breakpoints.filter(({ breakpoint }) => breakpoint?.ttl === "1h")));
    const cached = longest(breakpoints);
    return {
      input_tokens: (prefixes.at(-1)?.tokens ?? 0) - cached,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: cached - read,
      cache_creation: { ephemeral_1h_input_tokens: forAnHour - read, ephemeral_5m_input_tokens: cached - forAnHour },
    };
  }
}

function longest(prefixes: Prefix[]): number {
  return Math.max(0, ...prefixes.map(({ tokens }) => tokens));
}
