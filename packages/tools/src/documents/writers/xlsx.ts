import writeExcelFile, { type Sheet } from "write-excel-file/node";
import { limits } from "../../limits";
import { parseCsv, type Table } from "../../text/csv";
import { counted } from "../../text/strings";
import { Unreadable } from "../document";
import type { Source, Written } from "../jobs";
import { cellOf } from "./cells";
import { xmlText } from "./xml-text";

const heading = /^--- Sheet: (.+) ---(?:\r?\n|$)/m;
const columnChars = { min: 8, max: 60 };

export async function writeXlsx(sources: readonly Source[]): Promise<Written> {
  const taken = new Set<string>();
  const sheets = sources
    .flatMap(splitSheets)
    .map(({ name, text }) => sheetOf(freeName(name, taken), tableOf(name, text)));
  const described = sheets.map(({ sheet, data }) => `sheet "${sheet}" with ${counted(data.length, "row")}`);
  return { content: await writeExcelFile(sheets).toBuffer(), summary: described.join(", ") };
}

/** Takes the layout in which a workbook is read. */
function splitSheets({ name, text }: Source): Source[] {
  const [first = "", ...rest] = text.split(heading);
  const named = rest.flatMap((piece, index) => (index % 2 === 0 ? [{ name: piece, text: rest[index + 1] ?? "" }] : []));
  return named.length > 0 && first.trim() === "" ? named : [{ name, text: first }, ...named];
}

function tableOf(name: string, text: string): Table {
  try {
    return parseCsv(xmlText(text).replace(/[\r\n]+$/, ""));
  } catch (error) {
    throw new Unreadable(`was not written, because sheet "${name}" is not valid CSV. ${(error as Error).message}.`);
  }
}

function sheetOf(name: string, { rows, separator }: Table): Sheet<Buffer> {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, text] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, text.length);
  const excess =
    (rows.length > limits.sheetRowsMax && `${limits.sheetRowsMax} rows`) ||
    (widths.length > limits.sheetColumnsMax && `${limits.sheetColumnsMax} columns`) ||
    (widths.some((chars) => chars > limits.cellCharsMax) && `${limits.cellCharsMax} characters in a cell`);
  if (excess) throw new Unreadable(`was not written, because sheet "${name}" has more than Excel's ${excess}.`);

  const cells = rows.map((row) => row.map((text) => cellOf(text, { groupsByComma: separator === "," })));
  const hasHeadings = cells.length > 1 && cells[0]?.every((cell) => !cell || cell.type === String);
  return {
    sheet: name,
    data: cells.map((row, index) =>
      index === 0 && hasHeadings ? row.map((cell) => cell && { ...cell, fontWeight: "bold" }) : row,
    ),
    columns: widths.map((chars) => ({ width: Math.min(columnChars.max, Math.max(columnChars.min, chars + 2)) })),
    stickyRowsCount: hasHeadings ? 1 : undefined,
  };
}

/** Excel takes only short names without certain signs, and tells no two apart by their letter case. */
function freeName(wanted: string, taken: Set<string>): string {
  const stem =
    xmlText(wanted)
      .replace(/[[\]:*?/\\]|^'|'$/g, " ")
      .trim() || "Sheet";
  for (let n = 1; ; n++) {
    const suffix = n === 1 ? "" : ` (${n})`;
    const name = xmlText(stem.slice(0, limits.sheetNameCharsMax - suffix.length)) + suffix;
    if (taken.has(name.toLowerCase())) continue;
    taken.add(name.toLowerCase());
    return name;
  }
}
