import { z } from "zod";
import { limits } from "../limits";
import { giveWay } from "../text/slices";
import { counted, lineEnd } from "../text/strings";
import { rootPath } from "../workspace/path";
import type { WorkspaceFile } from "../workspace/workspace";
import { type FileToolContext, fileTool, folderInput } from "./file-tool";
import { filesAt, nameSome, notFound } from "./find";
import { countMatchingLines, type Match, matchesIn, patternOf } from "./matches";
import { scorerOf, type Tally } from "./ranking";
import { refusal } from "./refusal";
import type { Section } from "./texts";

interface Searched extends Tally {
  file: WorkspaceFile;
  /** What kept the search from all or part of its content. */
  gap?: "unreadable" | "pictures";
}

interface Findings {
  text: string;
  summary: string;
}

export const searchFiles = fileTool({
  name: "search_files",
  description:
    "Find text in the workspace's files and their names, also inside PDF, DOCX, XLSX, PPTX, HTML and ZIP files, ignoring " +
    "letter case. The query is literal text within one line, not a regular expression. If no line has it, files that " +
    "have all of its words are found instead. Returns path:line: text for each matching line, the best file first, " +
    'and names the files that it could not search. Example: {"query": "INV-2041", "path": "invoices"}.',
  fileKinds: ["list"],
  input: z.strictObject({
    query: z.string().min(1).max(limits.queryCharsMax).describe("The text to look for."),
    path: folderInput("A folder or file to search in. By default, the whole workspace."),
  }),
  touches: ({ path }) => [{ kind: "list", path, argument: "path" }],
  async run({ query, path }, context) {
    if (lineEnd.test(query)) return refusal("Invalid query", "A match cannot span lines. Search for one of the lines.");
    const all = await context.workspace.list();
    const files = filesAt(all, path);
    if (files.length === 0 && path !== rootPath) return notFound(all, path);

    const isOpen = (file: WorkspaceFile): boolean => context.reading(file.path) === "allow";
    const [open, withheld] = [files.filter(isOpen), files.filter((file) => !isOpen(file))];
    const phrase = query.normalize("NFC");
    const searched = await tally(open, [patternOf(phrase)], context);
    const found = (await findPhrase(searched, phrase, context)) ?? (await findWords(open, phrase, context));

    const withGap = (gap: Searched["gap"]): WorkspaceFile[] =>
      searched.filter((one) => one.gap === gap).map(({ file }) => file);
    const text = [
      found?.text ?? `No matches for "${query}" in ${counted(open.length - withGap("unreadable").length, "file")}.`,
      remark("Could not search inside these files, which are not text or cannot be read", withGap("unreadable")),
      remark(
        "Could not search the scanned pages of these files, which read_file shows as pictures",
        withGap("pictures"),
      ),
      remark("Did not search these files, which need an approval to be read", withheld, " Use read_file."),
    ]
      .filter(Boolean)
      .join("\n\n");
    return found ? { text, summary: found.summary } : { text, summary: "No matches", isEmpty: true };
  },
});

function remark(words: string, files: readonly WorkspaceFile[], advice = ""): string {
  return files.length === 0 ? "" : `${words}: ${nameSome(files.map(({ path }) => path))}.${advice}`;
}

/** Returns what kept it from some of the file, and how long the rest is. */
async function eachSection(
  file: WorkspaceFile,
  context: FileToolContext,
  visit: (section: Section) => void,
): Promise<Pick<Searched, "gap" | "chars">> {
  const { texts, signal } = context;
  await giveWay(signal);
  const visible = await texts.visible(file, context);
  if (visible.kind !== "text") return { gap: "unreadable", chars: 0 };
  await texts.inTurn(file, signal, async () => {
    for (const section of visible.sections) {
      if (section.offset > 0) await giveWay(signal);
      visit(section);
    }
  });
  return { gap: visible.parts.some(({ isScan }) => isScan) ? "pictures" : undefined, chars: visible.chars };
}

async function tally(
  files: readonly WorkspaceFile[],
  patterns: readonly RegExp[],
  context: FileToolContext,
): Promise<Searched[]> {
  const searched: Searched[] = [];
  for (const file of files) {
    let inText = patterns.map(() => 0);
    const size = await eachSection(file, context, ({ text }) => {
      const normalized = text.normalize("NFC");
      inText = patterns.map((pattern, term) => (inText[term] ?? 0) + countMatchingLines(normalized, pattern));
    });
    searched.push({ file, ...size, inText, inPath: patterns.map((pattern) => pattern.test(file.path)) });
  }
  return searched;
}

/** The files that have every term, the best first. */
function ranked(searched: readonly Searched[]): Searched[] {
  const score = scorerOf(searched);
  return searched
    .filter(({ inText, inPath }) => inText.every((count, term) => count > 0 || inPath[term]))
    .sort((a, b) => score(b) - score(a));
}

/** Up to `most` of a file's lines, those with the most terms first. */
async function bestLines(
  file: WorkspaceFile,
  patterns: readonly RegExp[],
  most: number,
  context: FileToolContext,
): Promise<string[]> {
  let best: Match[] = [];
  await eachSection(file, context, (section) => {
    if (best.length === most && best.at(-1)?.terms === patterns.length) return;
    best = [...best, ...matchesIn(section, patterns)].sort((a, b) => b.terms - a.terms).slice(0, most);
  });
  // Copied, because a slice of a string keeps the whole of it in memory.
  return best.length > 0
    ? best.map(({ shown }) => structuredClone(`${file.path}:${shown}`))
    : [`${file.path}: (name matches)`];
}

async function findPhrase(
  searched: readonly Searched[],
  phrase: string,
  context: FileToolContext,
): Promise<Findings | null> {
  const shown: string[] = [];
  const notShown: string[] = [];
  let total = 0;
  for (const { file, inText } of ranked(searched)) {
    const room = limits.searchMatchesMax - shown.length;
    if (room > 0) shown.push(...(await bestLines(file, [patternOf(phrase)], room, context)));
    total += inText[0] || 1;
    if (total > shown.length) notShown.push(file.path);
  }
  if (total === 0) return null;
  const rest = `\n\nShowing ${shown.length} of ${total} matches. The rest are in ${nameSome(notShown)}. Narrow the query or the path.`;
  return { text: shown.join("\n") + (notShown.length > 0 ? rest : ""), summary: counted(total, "match", "matches") };
}

async function findWords(
  files: readonly WorkspaceFile[],
  phrase: string,
  context: FileToolContext,
): Promise<Findings | null> {
  const words = [...new Set(phrase.split(/\s+/).filter(Boolean))];
  if (words.length < 2 || words.length > limits.searchWordsMax) return null;
  const patterns = words.map(patternOf);
  const found = ranked(await tally(files, patterns, context));
  if (found.length === 0) return null;

  const best = found.slice(0, limits.filesNamedMax);
  const lines = [
    `No line has "${phrase}". ${counted(found.length, "file has", "files have")} all of its words, the best first:`,
  ];
  for (const { file } of best) lines.push(...(await bestLines(file, patterns, limits.searchLooseLinesMax, context)));
  const rest = remark(
    "\nThe others are",
    found.slice(best.length).map(({ file }) => file),
  );
  return {
    text: [...lines, rest].filter(Boolean).join("\n"),
    summary: `Its words in ${counted(found.length, "file")}`,
  };
}
