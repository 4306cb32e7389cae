import { limits } from "../../limits";
import { csvLine } from "../../text/csv";
import type { Part } from "../document";
import { numberFormatsOf, type ShowNumber } from "./cell-formats";
import { type Attributes, linkIdIn, type OfficePackage } from "./office";

interface Lookups {
  strings: string[];
  show: ShowNumber;
}

interface Cell {
  attributes: Attributes;
  value: string;
  formula: string;
}

/** Every sheet as CSV, with cells as Excel shows them. Blank rows stay, so that a row keeps its number. */
export async function readXlsx(office: OfficePackage, main: string): Promise<Part[]> {
  const links = await office.linksOf(main);
  const partOf = (type: string): string | undefined =>
    links.find((link) => link.type === type && office.has(link.part))?.part;
  const sheets: Attributes[] = [];
  let is1904 = false;
  await office.walk(main, {
    open(name, attributes) {
      if (name === "sheet") sheets.push(attributes);
      if (name === "workbookPr") is1904 ||= /^(?:1|true)$/.test(attributes.date1904 ?? "");
    },
  });
  const lookups = {
    strings: await sharedStringsOf(office, partOf("sharedStrings")),
    show: await numberFormatsOf(office, partOf("styles"), is1904),
  };

  const parts: Part[] = [];
  for (const sheet of sheets) {
    const link = links.find(({ id }) => id === linkIdIn(sheet));
    const text = link?.type === "worksheet" ? await csvOf(office, link.part, lookups) : "";
    parts.push({
      kind: "sheet",
      name: sheet.name ?? "",
      text,
      ...(/hidden/i.test(sheet.state ?? "") && { isHidden: true }),
    });
  }
  return parts;
}

async function sharedStringsOf(office: OfficePackage, part: string | undefined): Promise<string[]> {
  const strings: string[] = [];
  if (!part) return strings;
  let [current, isText, isPhonetic] = ["", false, false];
  await office.walk(part, {
    open(name) {
      isText = name === "t" && !isPhonetic;
      if (name === "rPh") isPhonetic = true;
      if (name === "si") current = "";
    },
    text(text) {
      if (isText) current += text;
    },
    close(name) {
      isText = false;
      if (name === "rPh") isPhonetic = false;
      if (name === "si") strings.push(unescaped(current));
    },
  });
  return strings;
}

async function csvOf(office: OfficePackage, part: string, lookups: Lookups): Promise<string> {
  const rows: { line: string; width: number }[] = [];
  let cells: string[] = [];
  let cell: Cell = { attributes: {}, value: "", formula: "" };
  let [row, column, width, inside] = [-1, -1, 0, ""];
  await office.walk(part, {
    open(name, attributes) {
      inside = name;
      if (name === "row") [row, column, cells] = [Number(attributes.r ?? row + 2) - 1, -1, []];
      if (name === "c") [cell, column] = [{ attributes, value: "", formula: "" }, columnOf(attributes.r) ?? column + 1];
    },
    text(text) {
      if (inside === "v" || inside === "t") cell.value += text;
      if (inside === "f") cell.formula += text;
    },
    close(name) {
      inside = "";
      const shown = name === "c" && shownOf(cell, lookups);
      if (shown) cells[column] = shown;
      if (name !== "row" || cells.length === 0) return;
      if (!(row < limits.sheetRowsMax && cells.length <= limits.sheetColumnsMax))
        throw new Error("a cell lies outside its sheet");
      rows[row] = { line: csvLine(Array.from(cells, (value) => value ?? "")), width: cells.length };
      width = Math.max(width, cells.length);
    },
  });
  const padding = (cells: number): string => (width > limits.paddedColumnsMax ? "" : ",".repeat(width - cells));
  return Array.from(rows, (found) => (found ? `${found.line}${padding(found.width)}\n` : "\n")).join("");
}

function shownOf({ attributes: { t: type, s: style }, value, formula }: Cell, { strings, show }: Lookups): string {
  // A program that writes formulas may leave it to Excel to work them out.
  if (value === "") return formula && type !== "str" ? `=${formula}` : "";
  if (type === "s") return strings[Number(value)] ?? "";
  if (type === "b") return value === "1" ? "TRUE" : "FALSE";
  if (type === "d") return value.replace(/T00:00:00(?:\.0+)?Z?$/, "");
  const isNumber = (type === undefined || type === "n") && Number.isFinite(Number(value));
  return isNumber ? show(Number(value), Number(style ?? 0)) : unescaped(value);
}

/** `AB12` is in column 27, counted from 0. */
function columnOf(reference: string | undefined): number | undefined {
  const letters = reference && /^[A-Z]+/.exec(reference)?.[0];
  return letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1 : undefined;
}

/** Excel writes what XML cannot hold as `_x000D_`. */
function unescaped(text: string): string {
  return text.replace(/_x([\dA-F]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
}
