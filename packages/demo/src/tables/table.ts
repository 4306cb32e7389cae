import Papa from "papaparse";
import { readAmount } from "./amounts";

export type Row = { line: number; cells: string[]; unclosedQuote: boolean };
export type Table = { header: string[]; rows: Row[] };

/** On a tie the first wins: commas also turn up inside numbers and sentences, and the others rarely do. */
const delimiters = ["\t", ";", "|", ","];

/** The table, or what is wrong with the file. */
export function readTable(file: string): Table | string {
  // Excel's `sep=;` line is blanked, not removed, so that line numbers stay true.
  const text = file.replace(/^"?sep=.?"?$/im, "");
  const tables = delimiters.flatMap((delimiter) => tableIn(rowsOf(text, delimiter)) ?? []);
  const [best] = tables.filter(isSplit).sort((a, b) => fittingRows(b) - fittingRows(a));
  const table = best ?? singleColumn(text);
  if (!table) return text.trim() ? "I found no row of column names above the numbers. Add one." : "the file is empty.";
  if (table.rows.length === 0) return "it has column names but no rows.";

  for (const { line, cells, unclosedQuote } of table.rows) {
    if (unclosedQuote) return `a quotation mark on line ${line} is not closed properly.`;
    if (cells.slice(table.header.length).some(Boolean)) {
      return `line ${line} has more values than there are columns. Put quotes around any value that holds the separator.`;
    }
  }
  return table;
}

export function holdsNumbers({ rows }: Table, column: number): boolean {
  return rows.some(({ cells }) => readAmount(cells[column] ?? "") !== undefined);
}

/** Nothing is split here, so that `1,50` stays one number. */
function singleColumn(text: string): Table | undefined {
  const table = tableIn(rowsOf(text, Papa.UNIT_SEP));
  return table && (table.rows.length === 0 || holdsNumbers(table, 0)) ? table : undefined;
}

function isSplit({ header, rows }: Table): boolean {
  return header.length > 1 && (rows.length === 0 || rows.some(({ cells }) => cells.length > 1));
}

function fittingRows({ header, rows }: Table): number {
  return rows.filter(({ cells }) => cells.length === header.length).length;
}

/** The rows that hold anything, each with the line on which it starts. */
function rowsOf(text: string, delimiter: string): Row[] {
  const { data, errors } = Papa.parse<string[]>(text, { delimiter, newline: "\n" });
  const broken = new Set(errors.map(({ row }) => row));
  let nextLine = 1;
  return data
    .map((cells, index) => {
      const line = nextLine;
      nextLine += cells.join("").split("\n").length;
      return { line, cells: cells.map((cell) => cell.trim()), unclosedQuote: broken.has(index) };
    })
    .filter((row) => filled(row) > 0);
}

/** The header is the fullest row of names above the first ordinary row of numbers. What is above it is a title. */
function tableIn(rows: Row[]): Table | undefined {
  const usual = commonest(rows.map(filled));
  const firstData = rows.findIndex((row) => filled(row) >= usual && hasFigures(row));
  const above = (firstData < 0 ? rows : rows.slice(0, firstData)).filter(couldBeHeader);
  const most = above.reduce((max, row) => Math.max(max, filled(row)), 0);
  const fullest = above.filter((row) => filled(row) === most);
  // Of equally full rows, one before a gap is a title, and one right under another holds units or blanks.
  const header = fullest.findLast((row, index) => fullest[index - 1]?.line !== row.line - 1);
  if (!header || filled(header) * 2 < usual) return undefined;
  return { header: header.cells, rows: rows.filter(({ line }) => line > header.line) };
}

function filled({ cells }: Row): number {
  return cells.filter(Boolean).length;
}

function couldBeHeader(row: Row): boolean {
  const isComment = filled(row) === 1 && row.cells[0]?.startsWith("# ");
  return !isComment && !hasFigures(row);
}

/** Years are common as column names, so they do not count. */
function hasFigures({ cells }: Row): boolean {
  return cells.some((cell) => !/^(19|20)\d\d$/.test(cell) && readAmount(cell) !== undefined);
}

function commonest(values: number[]): number {
  const tally = new Map<number, number>();
  for (const value of values) tally.set(value, (tally.get(value) ?? 0) + 1);
  return [...tally].sort(([a, timesA], [b, timesB]) => timesB - timesA || b - a)[0]?.[0] ?? 0;
}
