import { pdfOf, xlsxOf } from "./files";

export interface Books {
  /** `invoices/*.pdf` and `ledger.xlsx`. */
  files: Map<string, Uint8Array>;
  /** The planted ones, by invoice number: the problem, the invoice's total and the ledger's. */
  mismatches: [invoice: string, problem: string, invoiced: number | null, booked: number | null][];
}

const suppliers = ["Müller & Söhne", "Acme, Inc.", "Café Lumière", "Nordvik Shipping"];

/** Invoices and a ledger that agree, except where a fault has been planted. */
export async function booksOf(count: number): Promise<Books> {
  const { files, mismatches }: Books = { files: new Map(), mismatches: [] };
  const rows: Parameters<typeof xlsxOf>[0][string] = [["Invoice", "Date", "Supplier", "Amount"]];
  for (let index = 1; index <= count + 2; index++) {
    const number = `INV-${1000 + index}`;
    const supplier = suppliers[index % suppliers.length] ?? "";
    const cents = 5_000 + ((index * 7_919 * 13) % 900_000);
    const invoiced = index <= count ? cents / 100 : null;
    const booked =
      index % 67 === 11 ? null : (cents + (index % 41 === 7 ? [1, -900, 10_000][index % 3] || 0 : 0)) / 100;
    if (invoiced !== null) {
      const total = invoiced.toLocaleString("en", { minimumFractionDigits: 2 });
      const lines = [supplier, "", `Invoice ${number}`, "Goods and services as agreed", "", `Total due: EUR ${total}`];
      files.set(`invoices/${supplier.split(/[ ,]/)[0]} ${number}.pdf`, await pdfOf([lines]));
    }
    if (booked !== null) {
      const date = { type: Date, value: new Date(Date.UTC(2026, index % 12, 1 + (index % 28))), format: "dd.mm.yyyy" };
      rows.push([number, date, supplier, { type: Number, value: booked, format: "#,##0.00" }]);
    }
    if (invoiced === booked) continue;
    const problem = invoiced === null ? "no invoice" : booked === null ? "not in ledger" : "amount differs";
    mismatches.push([number, problem, invoiced, booked]);
  }
  files.set("ledger.xlsx", await xlsxOf({ Notes: [["Amounts are in euros."]], Ledger: rows }));
  return { files, mismatches };
}

/** What a model would write to compare them, for the `shell` tool. It leaves `mismatches.csv`. */
export function reconciling(folder: string): { command: string; convert: string[] } {
  const command = String.raw`python3 - <<'EOF'
import csv, glob, re
from decimal import Decimal
root = "/converted/${folder}"
invoiced = {}
for path in glob.glob(root + "/invoices/*.txt"):
    text = open(path, encoding="utf-8").read()
    invoiced[re.search(r"Invoice (\S+)", text)[1]] = Decimal(re.search(r"EUR ([\d,.]+)", text)[1].replace(",", ""))
rows = csv.DictReader(open(root + "/ledger.xlsx/Ledger.csv", encoding="utf-8"))
booked = {row["Invoice"]: Decimal(row["Amount"].replace(",", "")) for row in rows}
with open("mismatches.csv", "w", newline="") as file:
    out = csv.writer(file)
    out.writerow(["Invoice", "Problem", "Invoiced", "Booked"])
    for number in sorted({*invoiced, *booked}):
        a, b = invoiced.get(number), booked.get(number)
        if a != b:
            out.writerow([number, "no invoice" if a is None else "not in ledger" if b is None else "amount differs", a, b])
print(len(invoiced), "invoices,", len(booked), "ledger rows")
EOF`;
  return { command, convert: [folder] };
}
