import { z } from "zod";

/**
 * A list of piece hashes, written against the list before it: each step is a hash, or `[start, count]` for a stretch of
 * the earlier list. So a request costs a few steps however long it is, also when its very first piece has changed.
 */
export const Recipe = z.array(z.union([z.string(), z.tuple([z.number(), z.number()])]));
export type Recipe = z.infer<typeof Recipe>;

export function writeRecipe(before: readonly string[], hashes: readonly string[]): Recipe {
  const positions = new Map(before.map((hash, index) => [hash, index]));
  const recipe: Recipe = [];
  for (const hash of hashes) {
    const last = recipe.at(-1);
    const position = positions.get(hash);
    if (Array.isArray(last) && before[last[0] + last[1]] === hash) last[1] += 1;
    else recipe.push(position === undefined ? hash : [position, 1]);
  }
  return recipe;
}

export function followRecipe(before: readonly string[], recipe: Recipe): string[] {
  return ([] as string[]).concat(
    ...recipe.map((step) => (typeof step === "string" ? [step] : before.slice(step[0], step[0] + step[1]))),
  );
}
