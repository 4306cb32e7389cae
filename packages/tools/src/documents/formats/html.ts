import TurndownService from "turndown";
import { decodeText } from "../../text/decode";
import { type Part, Unreadable } from "../document";

/** As much of a DOM element as is used here. */
interface Element {
  nodeName: string;
  parentElement: Element | null;
  getAttribute(name: string): string | null;
  querySelector(selector: string): Element | null | undefined;
  querySelectorAll(selector: string): ArrayLike<Element>;
}

const spanMax = 100;

const turndown = new TurndownService({ headingStyle: "atx", bulletListMarker: "-", codeBlockStyle: "fenced" });
// A search for INV_7 must find it, and would not find `INV\_7`.
turndown.escape = (text) => text;
turndown.remove((node: Element) => /^(?:script|style|noscript|template|svg|xml)$/i.test(node.nodeName));

function rule(tags: RegExp, replacement: (content: string, node: Element) => string): void {
  turndown.addRule(tags.source, { filter: (node: Element) => tags.test(node.nodeName), replacement });
}

rule(/^TITLE$/, (content) => `# ${content}\n\n`);
rule(/^IMG$/, (_, node) => (node.getAttribute("alt") ? `[picture: ${node.getAttribute("alt")}]` : "[picture]"));
rule(/^(?:S|STRIKE|DEL)$/, (content) => content && `~~${content}~~`);
// A footnote's mark comes in brackets already.
rule(/^SUP$/, (content) => (/^(?:\[|$)/.test(content) ? content : `^${content}^`));
rule(/^A$/, (content, node) => {
  const href = node.getAttribute("href") ?? "";
  return /^(?:https?|mailto):/i.test(href) && href !== content ? `[${content}](${href})` : content;
});
rule(/^T[HD]$/, (content, cell) => {
  if (isLayout(cell)) return `\n\n${content}\n\n`;
  return `${" |".repeat(coveredBefore(cell))} ${content
    .trim()
    .replace(/\s*\n\s*/g, " ")
    .replaceAll("|", "\\|")} ${"|".repeat(spanOf(cell))}`;
});
rule(/^TR$/, (content, row) => {
  if (isLayout(row)) return content;
  const isFirst = factsOf(row)?.firstRow === row;
  const columns = isFirst ? Array.from(row.querySelectorAll("td,th")).reduce((sum, cell) => sum + spanOf(cell), 0) : 0;
  return `\n|${content}${isFirst ? `\n|${" --- |".repeat(columns)}` : ""}\n`;
});
rule(/^T(?:HEAD|BODY|FOOT)$/, (content) => content);

function spanOf(cell: Element, attribute = "colspan"): number {
  return Math.min(spanMax, Math.max(1, Number.parseInt(cell.getAttribute(attribute) ?? "", 10) || 1));
}

const covered = new WeakMap<Element, number>();

/** How many columns right before a cell are taken by cells of the rows above. */
function coveredBefore(cell: Element): number {
  if (covered.has(cell)) return covered.get(cell) ?? 0;
  const takenUntil: number[] = [];
  for (const [index, row] of Array.from(tableOf(cell)?.querySelectorAll("tr") ?? []).entries()) {
    let column = 0;
    for (const each of Array.from(row.querySelectorAll("td,th"))) {
      const start = column;
      while ((takenUntil[column] ?? 0) > index) column++;
      covered.set(each, column - start);
      for (let count = spanOf(each); count > 0; count--) takenUntil[column++] = index + spanOf(each, "rowspan");
    }
  }
  return covered.get(cell) ?? 0;
}

function tableOf(node: Element | null): Element | null {
  return !node || node.nodeName === "TABLE" ? node : tableOf(node.parentElement);
}

interface TableFacts {
  firstRow: Element | null | undefined;
  holdsTable: boolean;
}

const tables = new WeakMap<Element, TableFacts>();

/** Found once for each table, because every query reads all of it. */
function factsOf(node: Element): TableFacts | undefined {
  const table = tableOf(node);
  if (!table) return undefined;
  const facts = tables.get(table) ?? {
    firstRow: table.querySelector("tr"),
    holdsTable: Boolean(table.querySelector("table")),
  };
  tables.set(table, facts);
  return facts;
}

/** A table that holds another only arranges the page, as in most mail. */
function isLayout(node: Element): boolean {
  return factsOf(node)?.holdsTable ?? true;
}

export function markdownOf(html: string): string {
  return turndown.turndown(html).replaceAll("\u00a0", " ");
}

export function readHtml(bytes: Uint8Array): Part[] {
  const html = decodeText(bytes);
  if (html === null) throw new Unreadable("is named like a web page, but holds no text.");
  return [{ kind: "body", name: "", text: markdownOf(html) }];
}
