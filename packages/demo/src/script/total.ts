import { bullets, code, count, inWords, lineNumbers, paragraphs } from "../markdown";
import { formatSum, statedMark } from "../tables/amounts";
import { sumColumn } from "../tables/sum";
import { holdsNumbers, readTable, type Table } from "../tables/table";
import { CannotGoOn, type Script } from "./play";
import { listFiles, readFiles } from "./workspace";

const narrowing = /\b(by|per|where|only|except|excluding|each|for|between|since|before|after|over|under)\b/;

export function isTable(path: string): boolean {
  return /\.(csv|tsv)$/i.test(path);
}

/** `requests` are the person's messages about this total, newest first: a later one refines the earlier ones. */
export function* total(requests: string[]): Script {
  const { items } = yield* listFiles();
  return yield* totalIn(
    items.map(({ path }) => path),
    requests,
  );
}

export function* totalIn(paths: string[], requests: string[]): Script {
  const path = chooseFile(paths, requests);
  const { files, problems } = yield* readFiles([path]);
  if (!files[0]) return paragraphs("I have no total, because I could not read the whole file:", bullets(problems));
  const table = readTable(files[0].text);
  if (typeof table === "string") return `I have no total for ${code(path)}: ${table}`;

  const phrases = requests.map((request) =>
    words(request)
      .replace(words(path), " ")
      .replace(words(nameOf(path)), " "),
  );
  const mark = requests.map(statedMark).find(Boolean);
  const answers = chooseColumns(table, phrases, path).map((column) => {
    const subject = `${code(table.header[column] ?? "")} in ${code(path)}`;
    const sum = sumColumn(table, column, mark);
    if (typeof sum === "string") return `I have no total for ${subject}. ${sum}`;
    const { amounts, lines, notes } = sum;
    const range = lines.length > 1 ? `lines ${lines[0]} to ${lines.at(-1)}` : lineNumbers(lines);
    const headline = `The total of ${subject} is **${formatSum(amounts)}**, from ${count(lines.length, "row")} (${range}).`;
    return paragraphs(headline, bullets(notes));
  });
  return paragraphs(
    ...answers,
    narrowing.test(phrases[0] ?? "") && "That is every row: a script cannot filter or group.",
  );
}

/** Lower-case words with a space on each side, so that `includes` matches whole words in any alphabet. */
function words(text: string): string {
  const found = text
    .normalize("NFKC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return ` ${found?.join(" ") ?? ""} `;
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The items that the text names. "Net amount" wins over "amount". */
function namedIn<T>(text: string, items: T[], nameFor: (item: T) => string): T[] {
  const spoken = (item: T): string => words(nameFor(item));
  const named = items.filter((item) => spoken(item).trim() !== "" && text.includes(spoken(item)));
  return named.filter(
    (item) => !named.some((other) => spoken(other) !== spoken(item) && spoken(other).includes(spoken(item))),
  );
}

function chooseFile(paths: string[], requests: string[]): string {
  let candidates = paths.filter(isTable);
  for (const request of requests) {
    const named = filesNamedIn(request, paths);
    if (named.length === 0) continue;
    candidates = named;
    break;
  }
  const [first, second] = candidates;
  if (!first) throw new CannotGoOn("I found no CSV file to total. Drop one into the chat and ask again.");
  if (!second) return first;
  const choices = bullets(candidates.map(code));
  throw new CannotGoOn(paragraphs("I total one file at a time:", choices, "Which one do you mean?"));
}

function filesNamedIn(request: string, paths: string[]): string[] {
  const text = words(request);
  // Only the last word of a name with spaces, but enough to tell `old-sales.csv` from `sales.csv`.
  const written = /[^\s"'`“‘]+\.(csv|tsv)\b/i.exec(request)?.[0];
  const possible = written ? paths.filter((path) => words(path).endsWith(words(written))) : paths;
  if (written && possible.length === 0) {
    throw new CannotGoOn(`I found no file named ${code(written)}. Ask me to list the files to see what is here.`);
  }
  const guesses = [
    namedIn(text, possible, (path) => path),
    namedIn(text, possible, nameOf),
    written ? possible : namedIn(text, paths.filter(isTable), (path) => nameOf(path).replace(/\.\w+$/, "")),
  ];
  return guesses.find((files) => files.length > 0) ?? [];
}

function chooseColumns(table: Table, phrases: string[], path: string): number[] {
  const all = [...table.header.keys()].filter((column) => table.header[column]);
  const numeric = all.filter((column) => holdsNumbers(table, column));
  const full = (column: number): string => table.header[column] ?? "";
  const withoutUnit = (column: number): string => full(column).replace(/[([].*/s, "");
  const ask = (reason: string): CannotGoOn =>
    new CannotGoOn(paragraphs(reason, bullets(numeric.map(full).map(code)), "Which one should I total?"));

  for (const phrase of phrases) {
    // In "total the amounts" the first word is the verb, even if a column is called Total too.
    const object = phrase.replace(/ (total|sum) /, " ");
    const named = [full, withoutUnit]
      .flatMap((name) => [
        namedIn(object, numeric, name),
        namedIn(object, numeric, (column) => `${name(column).trim()}s`),
        namedIn(phrase, all, (column) => `${name(column)} column`),
      ])
      .find((columns) => columns.length > 0);
    if (named) return named;
    const unknown = / (?!(?:a|the|one|this|that|csv|total|sum|up|each|every) )(\S+) column /.exec(phrase)?.[1];
    if (unknown && numeric.length > 0)
      throw ask(`${code(path)} has no column named ${code(unknown)}. These hold numbers:`);
  }
  if (numeric.length === 0) {
    throw new CannotGoOn(`No column of ${code(path)} holds numbers. It has ${inWords(all.map(full).map(code))}.`);
  }
  if (numeric.length > 1) throw ask(`Several columns of ${code(path)} hold numbers:`);
  return numeric;
}
