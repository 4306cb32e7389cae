import { parse } from "csv-parse/sync";

export interface Table {
  rows: string[][];
  separator: string;
}

const separators = [",", ";", "\t", "|"];
const sampleRows = 20;

/** Reads CSV as any program saves it. Blank rows stay. Throws on a quote that is never closed. */
export function parseCsv(text: string, { rowsMax, separator }: { rowsMax?: number; separator?: string } = {}): Table {
  // Excel's way to name the separator.
  const [hint = "", declared] = /^sep=(.)\r?\n/i.exec(text) ?? [];
  const body = text.slice(hint.length);
  const chosen = separator ?? declared ?? separatorOf(body);
  return { rows: rowsOf(body, chosen, rowsMax), separator: chosen };
}

function rowsOf(text: string, delimiter: string, to?: number): string[][] {
  return parse(text, {
    delimiter,
    to,
    relax_column_count: true,
    relax_quotes: true,
    record_delimiter: ["\r\n", "\n", "\r"],
  });
}

/** The one that splits the most of the first rows into as many cells as the widest. Decimal commas miss the heading. */
function separatorOf(text: string): string {
  const scores = separators.map((separator) => {
    try {
      const widths = rowsOf(text, separator, sampleRows).map((row) => row.length);
      const widest = Math.max(1, ...widths);
      const count = widths.filter((width) => width === widest).length;
      // One row below the first is only a text with that sign in it.
      return widest === 1 || (count === 1 && widths[0] === 1) ? 0 : count + widest / 1_000;
    } catch {
      return 0;
    }
  });
  return separators[scores.indexOf(Math.max(...scores))] ?? ",";
}

export function csvLine(cells: readonly string[]): string {
  return cells.map((cell) => (/[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(",");
}
