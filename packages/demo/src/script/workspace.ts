import type { Call, Result } from "../conversation";
import { limits } from "../limits";
import { code, count, paragraphs, plain } from "../markdown";
import { CannotGoOn, type Script } from "./play";

export type Listed = { path: string; size: string };
/** A hit without a line is a match on the file's name. */
export type Hit = { path: string; line: string | undefined; text: string };
export type Found<T> = { items: T[]; cut: boolean };
/** `unsearched` is a sentence about the files that are not text. */
export type Searched = Found<Hit> & { unsearched: string | undefined };
export type File = { path: string; text: string };
/** Files read to their end, and a line of Markdown about each of the others. */
export type Reading = { files: File[]; problems: string[] };

const cutMarker = /\n\[Cut: [^\n]*\]$/;
const compactedMarker = /\n\[Shortened to save room: [^\n]*\]$/;

export function* listFiles(): Script<Found<Listed>> {
  const call = { name: "list_dir", input: { path: "." } };
  const text = yield* need(call, "I'll see which files are here.", "list the files");
  const items = [...text.matchAll(/^(.+) \(([\d,]+ bytes?)\)$/gm)].map(([, path = "", size = ""]) => ({ path, size }));
  return { items: items.filter(isPersons), cut: cutMarker.test(text) };
}

export function* searchFiles(query: string): Script<Searched> {
  const call = { name: "search_files", input: { query } };
  const text = yield* need(call, `I'll search the files for ${code(query)}.`, "search the files");
  const hits = text.startsWith("No matches") ? [] : [...text.matchAll(/^(.+?):(?:(\d+): (.*)| \(name matches\))$/gm)];
  const unsearched = /^Could not search inside .*/m.exec(text)?.[0];
  return {
    items: hits.map(([, path = "", line, text = ""]) => ({ path, line, text })).filter(isPersons),
    cut: cutMarker.test(text) || /^Showing \d+ of \d+ matches/m.test(text),
    unsearched: unsearched && plain(unsearched),
  };
}

/** Returns where the file went, which an approver may have changed. */
export function* moveFile(from: string, to: string): Script {
  const call = { name: "move_file", input: { from, to } };
  const text = yield* need(call, `I'll move ${code(from)} to ${code(to)}.`, "move the file");
  const [, moved = ""] = /^Moved (.+)\.$/m.exec(text) ?? [];
  if (moved.startsWith(`${from} to `)) return moved.slice(`${from} to `.length);
  throw new CannotGoOn(paragraphs("I stopped, because something else was moved:", `> ${plain(moved)}`));
}

/** Long tool results are saved in the workspace too, and would be counted as the person's files. */
function isPersons({ path }: { path: string }): boolean {
  return !path.startsWith(".results/");
}

function* need(call: Call, text: string, purpose: string): Script {
  const [result] = yield { text, calls: [call] };
  if (result && !result.isError) return result.text;
  throw new CannotGoOn(
    paragraphs(`I could not ${purpose}. The call came back with:`, `> ${plain(result?.text ?? "")}`),
  );
}

type Page = File & { offset: number };

/** Reads the files side by side, and pages through any that come back cut. */
export function* readFiles(paths: string[]): Script<Reading> {
  const chosen = paths.slice(0, limits.filesReadMax);
  const skipped = paths.slice(chosen.length);
  const problems = skipped.map((path) => `${code(path)}: this script reads at most ${limits.filesReadMax} files.`);
  const files: File[] = [];
  let open: Page[] = chosen.map((path) => ({ path, text: "", offset: 0 }));

  for (let round = 0; open.length > 0 && round < limits.pagesPerFileMax; round++) {
    const what = open.length === 1 ? code(open[0]?.path ?? "") : count(open.length, "file");
    const results = yield {
      text: round === 0 ? `I'll read ${what}.` : `That was cut short, so I'll read more of ${what}.`,
      calls: open.map(({ path, offset }) => ({ name: "read_file", input: offset ? { path, offset } : { path } })),
    };
    const outcomes = open.map((page, index) => extend(page, results[index]));
    open = [];
    for (const outcome of outcomes) {
      if (typeof outcome === "string") problems.push(outcome);
      else if ("offset" in outcome) open.push(outcome);
      else files.push(outcome);
    }
  }
  const tooLong = open.map(({ path }) => `${code(path)}: longer than this script's ${limits.pagesPerFileMax} pages.`);
  return { files, problems: [...problems, ...tooLong] };
}

/** The whole file, the page to ask for next, or what went wrong. */
function extend({ path, text, offset }: Page, result: Result | undefined): File | Page | string {
  if (!result || result.isError) return `${code(path)}: ${plain(result?.text ?? "")}`;
  if (result.text === `The file "${path}" is empty.`) return { path, text: "" };
  if (compactedMarker.test(result.text)) return `${code(path)}: it does not fit in the context.`;
  const marker = cutMarker.exec(result.text);
  if (!marker) return { path, text: text + result.text };
  const next = Number(/offset (\d+)/.exec(marker[0])?.[1]);
  if (!(next > offset)) return `${code(path)}: the result was cut, with no way to read the rest.`;
  return { path, text: text + result.text.slice(0, marker.index), offset: next };
}
