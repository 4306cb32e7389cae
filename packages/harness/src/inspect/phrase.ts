import { limits } from "../limits";

/** A match with the words around it. */
export interface Excerpt {
  before: string;
  match: string;
  after: string;
}

/** Finds the first place in a text that holds what was asked for. */
export type Finder = (text: string) => Excerpt | null;

/** Digits with their separators, such as 1,234.50. Not those inside a word, as in `INV2041`, but those after `\n` in JSON. */
const figures = /(?:(?<=\\[nrt])|(?<![\p{L}\p{N}]|\d[.,]))\d+(?:[.,'’\u00a0\u202f]\d+)*/gu;

/**
 * A phrase matches in any letter case and with any white space, also where JSON has escaped it. A figure matches the
 * same amount however it is written, and never part of a longer one: 1,250.50 finds 1250.5, and 25 finds neither.
 */
export function finderOf(phrase: string): Finder {
  const digits = /^[\p{Sc}\s]*(\d[\d.,'’\s]*?)[\p{Sc}%\s.,]*$/u.exec(phrase)?.[1];
  const wanted = digits ? amountsOf(digits) : [];
  if (wanted.length > 0) return (text) => findAmount(wanted, text);

  const words = phrase.trim().split(/\s+/);
  const pattern = new RegExp(words.map(patternOf).join(String.raw`(?:\s|\\[nrt])+`), "iu");
  return (text) => {
    const found = pattern.exec(text);
    return found && excerptOf(text, found.index, found[0].length);
  };
}

function patternOf(word: string): string {
  const spellings = [word, word.normalize("NFC"), word.normalize("NFD"), JSON.stringify(word).slice(1, -1)];
  const inAscii = spellings.map((spelling) =>
    spelling.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`),
  );
  const literals = [...new Set([...spellings, ...inAscii])].map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return `(?:${literals.join("|").replace(/['’]/g, "['’]")})`;
}

function findAmount(wanted: string[], text: string): Excerpt | null {
  for (const { 0: figure, index } of text.matchAll(figures)) {
    if (amountsOf(figure).some((amount) => wanted.includes(amount))) return excerptOf(text, index, figure.length);
    // In a CSV or a JSON list, commas stand between figures.
    let at = index;
    for (const cell of amountsOf(figure).length === 0 || isCell(text, index, figure) ? figure.split(",") : []) {
      if (amountsOf(cell).some((amount) => wanted.includes(amount))) return excerptOf(text, at, cell.length);
      at += cell.length + 1;
    }
  }
  return null;
}

function isCell(text: string, index: number, figure: string): boolean {
  return /[,[]/.test(text.charAt(index - 1)) || /^(,\S|\])/.test(text.slice(index + figure.length).slice(0, 2));
}

/** What a figure can mean, with a point or a comma for its decimals. As text, so that a long id keeps every digit. */
function amountsOf(figure: string): string[] {
  const bare = figure.replace(/['’\s]/g, "");
  const readings = [/^(\d+|\d{1,3}(?:,\d{3})+)(?:\.(\d+))?$/, /^(\d+|\d{1,3}(?:\.\d{3})+)(?:,(\d{1,2}|\d{4,}))?$/];
  return readings.flatMap((reading) => {
    const [, whole, decimals = ""] = reading.exec(bare) ?? [];
    return whole ? `${whole.replace(/[.,]/g, "")}.${decimals.replace(/0+$/, "")}` : [];
  });
}

function excerptOf(text: string, start: number, length: number): Excerpt {
  const tidy = (from: number, to: number): string =>
    text.slice(Math.max(0, from), to).replace(/\s+/g, " ").toWellFormed();
  const end = start + length;
  return {
    before: `${start > limits.excerptChars ? "…" : ""}${tidy(start - limits.excerptChars, start)}`,
    match: tidy(start, end),
    after: `${tidy(end, end + limits.excerptChars)}${text.length > end + limits.excerptChars ? "…" : ""}`,
  };
}

/** A text cut at its figures: those with an odd index. */
export function splitAtFigures(text: string): string[] {
  return text.split(new RegExp(`(${figures.source})`, figures.flags));
}
