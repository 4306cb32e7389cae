import { expect, test } from "vitest";
import { doubtsAbout, draftOf, readDraft } from "./draft";

const tiered = { input: 0.1, output: 2.125, cacheRead: 0.000001, longPrompt: { aboveTokens: 9, input: 0, output: 3 } };

test.each([[tiered], [{ input: 0, output: 0 }], [{ input: 0, output: 0, cacheWrite: 1 }]])(
  "%j comes back from the form as it went in",
  (price) => expect(readDraft(draftOf(price))).toEqual({ price }),
);

test("a blank or unreadable rate is named, and never taken for zero", () => {
  const draft = draftOf(tiered);
  const { problems } = readDraft({
    ...draft,
    aboveTokens: "lots",
    usual: { ...draft.usual, input: " ", cacheRead: "-1" },
  });
  expect(Object.keys(problems)).toEqual(["usual.input", "usual.cacheRead", "aboveTokens"]);
});

test("rates that were not raised along with the input's are doubted", () => {
  const price = { input: 2, output: 10, cacheWrite: 2.5, longPrompt: { aboveTokens: 9, input: 4, output: 15 } };
  expect(doubtsAbout(price)).toEqual([]);
  expect(doubtsAbout({ ...price, input: 3 })).toEqual([expect.stringContaining("cache write")]);
  expect(doubtsAbout({ ...price, output: 20 })).toEqual([expect.stringContaining("Long prompts")]);
});
