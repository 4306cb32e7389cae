import type { Usage } from "../journal/values";
import { limits } from "../limits";
import { promptTokens } from "../money/price";
import type { Context } from "./context";

/**
 * Some local servers drop what does not fit in their window, and say nothing. It shows only in their count, so this
 * looks for one that no tokenizer explains. `tokensBefore` is the count of the request that this one extends.
 */
export function expectedTokensIfCut(context: Context, usage: Usage, tokensBefore: number | null): number | null {
  const tokens = promptTokens(usage);
  const texts = textsOf(context);
  const hasStalled = tokensBefore !== null && tokens <= tokensBefore && mustHaveGrown(context);
  function isSuspect(chars: number): boolean {
    const missing = chars / limits.charsPerTokenTypical - tokens;
    if (missing < limits.promptCutTokensMin) return false;
    return chars > tokens * limits.uncutCharsPerTokenMax || hasStalled || (isAtCeiling(tokens) && missing > tokens / 4);
  }
  if (!isSuspect(lengthOf(texts))) return null;
  // Rules and indentation take very few tokens.
  const chars = lengthOf(texts.map((text) => text.replace(/(.)\1{3,}/gs, "$1$1$1")));
  return isSuspect(chars) ? Math.round(chars / limits.charsPerTokenTypical) : null;
}

/** Only results are sure to add: at a message, many chat templates drop the reasoning that came before it. */
function mustHaveGrown({ turns }: Context): boolean {
  const added = (turns.at(-1)?.blocks ?? []).map((block) =>
    block.type === "result" && !block.images ? block.text : null,
  );
  return added.every((text) => text !== null) && lengthOf(added) > limits.promptCutGrowthChars;
}

/** Windows are powers of two, and a cut prompt fills one to within a few tokens. */
function isAtCeiling(tokens: number): boolean {
  return tokens >= 2_000 && 2 ** Math.ceil(Math.log2(tokens)) - tokens <= 4;
}

/** Without reasoning, which many chat templates leave out. */
function textsOf({ instructions, tools, turns }: Context): string[] {
  const said = turns.flatMap(({ blocks }) =>
    blocks.flatMap((block) => {
      if (block.type === "call") return block.input;
      return block.type === "text" || block.type === "result" ? block.text : [];
    }),
  );
  return [instructions, ...tools.map(({ description }) => description), ...said];
}

function lengthOf(texts: string[]): number {
  return texts.reduce((sum, { length }) => sum + length, 0);
}
