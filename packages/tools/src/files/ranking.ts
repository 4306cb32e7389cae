/** How often a file has each of a query's terms. */
export interface Tally {
  chars: number;
  inText: number[];
  inPath: boolean[];
}

// The usual constants of BM25.
const saturation = 1.2;
const lengthWeight = 0.75;
/** As much as any number of matches in the text. */
const pathWeight = saturation + 1;

/** Scores by BM25: rare terms count most, repeats less and less, and a short file more than a long one. */
export function scorerOf(all: readonly Tally[]): (tally: Tally) => number {
  const averageChars = all.reduce((sum, { chars }) => sum + chars, 0) / all.length || 1;
  const rarities = (all[0]?.inText ?? []).map((_, term) => {
    const having = all.filter(({ inText, inPath }) => inText[term] || inPath[term]).length;
    return Math.log(1 + (all.length - having + 0.5) / (having + 0.5));
  });
  return ({ chars, inText, inPath }) =>
    rarities.reduce((score, rarity, term) => {
      const count = inText[term] ?? 0;
      const damping = saturation * (1 - lengthWeight + (lengthWeight * chars) / averageChars);
      return score + rarity * ((count * (saturation + 1)) / (count + damping) + (inPath[term] ? pathWeight : 0));
    }, 0);
}
