import { type JournalEvent, textOf, toolOf } from "@roundtrip/harness";
import { limits } from "../limits";

// Words are cut here, and Postgres only files them. Its own parser would keep `invoices/2041.csv` as one word, and
// what it takes for a letter depends on the locale that the database was made with.

/** Scripts that are written without spaces are searched by their characters. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;
const wordCharsMax = 100;
/** Postgres tells no later places apart, so from here on single words are found, and phrases are not. */
const placeMax = 16_383;

/** Without letter case or accents. */
function wordsOf(text: string): string[] {
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const words =
    plain
      .toLowerCase()
      .replace(unspaced, " $& ")
      .match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
  return words.map((word) => word.slice(0, wordCharsMax).toWellFormed());
}

/** Gathers what a run can be found by. Where there is too much, what was said goes before what tools did. */
export class RunTexts {
  private readonly texts = { said: "", done: "" };

  add(event: JournalEvent): void {
    if (event.type === "message.added") this.keep("said", event.text);
    if (event.type === "run.ended") this.keep("said", event.message ?? "");
    if (event.type === "call.ended") this.keep("done", event.text);
    if (event.type !== "request.replied") return;
    this.keep("said", textOf(event.blocks));
    for (const block of event.blocks) if (block.type === "call") this.keep("done", `${toolOf(block)} ${block.input}`);
  }

  private keep(kind: "said" | "done", text: string): void {
    if (this.texts[kind].length >= limits.indexedCharsMax) return;
    // In JSON, `\nTotal` is the word "Total".
    const kept = kind === "said" ? text : text.slice(0, limits.indexedCallCharsMax).replace(/\\[nrt]/g, " ");
    this.texts[kind] += `${kept}\n`;
  }

  /** As the text of a `tsvector`. */
  get vector(): string {
    const text = `${this.texts.said}${this.texts.done}`.slice(0, limits.indexedCharsMax);
    // One character can stand for many, so the cut is made again.
    return wordsOf(text.normalize("NFKD").slice(0, limits.indexedCharsMax))
      .map((word, index) => `'${word}':${Math.min(index + 1, placeMax)}`)
      .join(" ");
  }
}

/**
 * As the text of a `tsquery`: every term must be there, a word also as the start of one, and "words in quotes" in that
 * order. Null if the search holds no word.
 */
export function queryOf(search: string): string | null {
  const terms = (search.match(/["“„][^"“”]*["“”]?|[^\s"“„]+/g) ?? []).flatMap((term) => {
    const words = wordsOf(term).map((word) => `'${word}'`);
    if (words.length === 0) return [];
    const isWhole = /^["“„]/.test(term) || /^'(?:.{1,2}|\d+)'$/u.test(words.at(-1) ?? "");
    return words.join(" <-> ") + (isWhole ? "" : ":*");
  });
  return terms.length > 0 ? terms.join(" & ") : null;
}
