import type { ToolOutput } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../limits";
import { giveWay } from "../text/slices";
import { characterStart, counted, escapeRegExp, lineEnd } from "../text/strings";
import { rootPath } from "../workspace/path";
import { fileTool, folderInput, refusal } from "./file-tool";
import { filesAt, nameSome, notFound } from "./find";
import type { VisibleText } from "./texts";

interface Findings {
  shown: string[];
  total: number;
  /** Files with matches beyond the limit. */
  notShown: Set<string>;
  notSearched: string[];
  /** Files that may be read only with an approval. */
  withheld: string[];
}

export const searchFiles = fileTool({
  name: "search_files",
  description:
    "Find a word or phrase in the text and the names of the workspace's files, ignoring letter case. The query is " +
    "literal text within one line, not a regular expression or a list of keywords. Returns path:line: text for each " +
    "matching line, and names the files that it could not search.",
  fileKinds: ["list"],
  input: z.strictObject({
    query: z.string().min(1).max(limits.queryCharsMax).describe("The exact text to look for."),
    path: folderInput("A folder or file to search in. By default, the whole workspace."),
  }),
  touches: ({ path }) => [{ kind: "list", path, argument: "path" }],
  async run({ query, path }, context) {
    const { workspace, texts, signal } = context;
    if (lineEnd.test(query)) return refusal("Invalid query", "A match cannot span lines. Search for one of the lines.");
    const all = await workspace.list();
    const files = filesAt(all, path);
    if (files.length === 0 && path !== rootPath) return notFound(all, path);

    const pattern = new RegExp(escapeRegExp(query.normalize("NFC")), "iu");
    const findings: Findings = { shown: [], total: 0, notShown: new Set(), notSearched: [], withheld: [] };
    for (const file of files) {
      await giveWay(signal);
      if (context.reading(file.path) !== "allow") {
        findings.withheld.push(file.path);
        continue;
      }
      const visible = await texts.visible(file, context);
      if ("format" in visible) findings.notSearched.push(file.path);
      const sections = "format" in visible ? [] : visible.sections;
      const before = findings.total;
      await texts.inTurn(file, signal, async () => {
        for (const section of sections) {
          if (section.offset > 0) await giveWay(signal);
          for (const match of matchesIn(section, pattern)) record(findings, file.path, match);
        }
      });
      if (findings.total === before && pattern.test(file.path)) record(findings, file.path, " (name matches)");
    }
    return report(query, files.length, findings);
  },
});

function record(findings: Findings, path: string, match: string): void {
  findings.total += 1;
  // Copied, because a slice of a string keeps the whole of it in memory.
  if (findings.shown.length < limits.searchMatchesMax) findings.shown.push(structuredClone(`${path}:${match}`));
  else findings.notShown.add(path);
}

function* matchesIn(section: VisibleText["sections"][number], pattern: RegExp): Generator<string> {
  const normalized = section.text.normalize("NFC");
  if (!pattern.test(normalized)) return;
  for (const [index, line] of normalized.split("\n").entries()) {
    const column = line.search(pattern);
    if (column >= 0) yield `${section.line + index}: ${around(line, column)}`;
  }
}

function around(line: string, column: number): string {
  if (line.length <= limits.searchLineCharsMax) return line;
  const start = characterStart(line, Math.max(0, column - limits.searchLineCharsMax / 4));
  const end = characterStart(line, start + limits.searchLineCharsMax);
  return `${start > 0 ? "…" : ""}${line.slice(start, end)}${end < line.length ? "…" : ""}`;
}

function report(
  query: string,
  fileCount: number,
  { shown, total, notShown, notSearched, withheld }: Findings,
): ToolOutput {
  const searched = counted(fileCount - notSearched.length - withheld.length, "file");
  const parts = [total > 0 ? shown.join("\n") : `No matches for "${query}" in ${searched}.`];
  if (notShown.size > 0) {
    const where = nameSome([...notShown]);
    parts.push(`Showing ${shown.length} of ${total} matches. The rest are in ${where}. Narrow the query or the path.`);
  }
  if (notSearched.length > 0)
    parts.push(`Could not search inside these files, which are not text: ${nameSome(notSearched)}.`);
  if (withheld.length > 0)
    parts.push(`Did not search these files, which need an approval to be read: ${nameSome(withheld)}. Use read_file.`);
  return { text: parts.join("\n\n"), summary: total > 0 ? counted(total, "match", "matches") : "No matches" };
}
