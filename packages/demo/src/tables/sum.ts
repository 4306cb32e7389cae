import Big from "big.js";
import { code, lineNumbers } from "../markdown";
import { type Amount, formatAmount, type Mark, provenMark, readAmount, unitOf } from "./amounts";
import type { Row, Table } from "./table";

/** `notes` name everything that was left out or is in doubt. */
export type Sum = { amounts: Amount[]; lines: number[]; notes: string[] };

type Entry = { row: Row; amount: Amount };

/** A lone currency sign is a row of units, or an accountant's "$ -" for nothing. */
const noValue = /^([-–—\s\p{Sc}]*|#?n\/?a|null|none|nan)$/iu;
const totalWord = "(grand |sub[- ]?)?(totals?|sum|summe|gesamt|totaal|totale)";
const totalLabel = new RegExp(`^${totalWord}\\W*$`, "i");
const mentionsTotal = new RegExp(`\\b${totalWord}\\b`, "i");

/** The sum, or why there cannot be one. */
export function sumColumn(table: Table, column: number, stated: Mark | undefined): Sum | string {
  const valueIn = ({ cells }: Row): string => cells[column] ?? "";
  // A long export may repeat its header on every page.
  const rows = table.rows.filter(({ cells }) => cells.join() !== table.header.join());
  const blank = rows.filter((row) => noValue.test(valueIn(row)));
  const mark = stated ?? provenMark(rows.map(valueIn));
  const currency = table.header.findIndex((name) => /^currency$/i.test(name));

  const entries: Entry[] = [];
  for (const row of rows.filter((row) => !noValue.test(valueIn(row)))) {
    const amount = readAmount(valueIn(row), mark);
    if (amount === "ambiguous") return askForMark(row.line, valueIn(row));
    if (!amount)
      return `Line ${row.line} holds ${code(valueIn(row))}, which is not a number. Correct it or leave it blank.`;
    const inCurrency = /^[A-Z]{3}$|^\p{Sc}$/u.exec(row.cells[currency]?.toUpperCase() ?? "")?.[0] ?? "";
    entries.push({ row, amount: { ...amount, unit: amount.unit || unitOf(inCurrency) } });
  }

  const { counted, notes } = withoutTotals(entries);
  if (counted.length === 0) return "It holds no numbers to add.";
  if (blank.length > 0) notes.push(`There is no value on ${lineNumbers(blank.map(({ line }) => line))}.`);
  return { amounts: counted.map(({ amount }) => amount), lines: counted.map(({ row }) => row.line), notes };
}

function askForMark(line: number, value: string): string {
  const [point, comma] = ([".", ","] as const).map((mark) => {
    const amount = readAmount(value, mark);
    return typeof amount === "object" ? amount.value.toFixed() : value;
  });
  return `Line ${line} holds ${code(value)}, which is ${point} in a file with decimal points and ${comma} in one with decimal commas. Does this file use **decimal points** or **decimal commas**?`;
}

/** Leaves out the file's own totals and subtotals, which would count every row twice. */
function withoutTotals(entries: Entry[]): { counted: Entry[]; notes: string[] } {
  const counted: Entry[] = [];
  const totals: Entry[] = [];
  const doubtful: number[] = [];
  let overall = new Big(0);
  let section = new Big(0);

  for (const entry of entries) {
    const { value } = entry.amount;
    const labels = labelsOf(entry.row);
    const addsUp = counted.length > 0 && (value.eq(overall) || value.eq(section));
    const hinted = labels.some((label) => mentionsTotal.test(label));
    const bareLast = addsUp && entry === entries.at(-1) && labels.length === 0 && counted.length > 1;
    const standsOut = counted[0] !== undefined && labels.length < labelsOf(counted[0].row).length;
    // Total is also the name of a company, so the word alone is not enough in a row as full as the others.
    const labelled = labels.some((label) => totalLabel.test(label)) && (labels.length === 1 || standsOut);
    if (labelled || (hinted && addsUp) || (bareLast && standsOut)) {
      totals.push(entry);
      section = new Big(0);
      continue;
    }
    if (hinted || bareLast) doubtful.push(entry.row.line);
    counted.push(entry);
    overall = overall.plus(value);
    section = section.plus(value);
  }

  const notes: string[] = [];
  const last = totals.at(-1);
  if (last) notes.push(`I left out the file's own total on ${lineNumbers(totals.map(({ row }) => row.line))}.`);
  if (last && totals.length === 1 && !last.amount.value.eq(overall)) {
    notes.push(`Line ${last.row.line} says ${formatAmount(last.amount)}, which does not match the rows.`);
  }
  if (doubtful.length > 0) notes.push(`I counted ${lineNumbers(doubtful)}, which may be a total. Please check.`);
  return { counted, notes };
}

function labelsOf({ cells }: Row): string[] {
  return cells.filter((cell) => cell !== "" && readAmount(cell) === undefined);
}
