import fc from "fast-check";
import { expect, test } from "vitest";
import { keyOf } from "../conversation";
import { play } from "./play";
import { totalIn } from "./total";

function answer(csv, request = "Total the amount column") {
  const read = keyOf({ name: "read_file", input: { path: "sales.csv" } });
  return play(totalIn(["sales.csv"], [request]), new Map([[read, [{ text: csv, isError: false }]]])).text;
}

test.each([
  ["commas", "item,amount\na,0.1\nb,0.2", "0.3"],
  ["semicolons and decimal commas", "item;amount\na;1.234,50\nb;0,5", "1,235.00"],
  ["tabs", "item\tamount\na, b\t1,200.00\nc\t3", "1,203.00"],
  ["one column of decimal commas", "amount\n1,50\n2,25", "3.75"],
  ["Excel's sep line", "sep=;\nitem;amount\na;1\nb;2", "3"],
  ["currency signs", 'item,amount\na,"$1,200"\nb,5.50', "$1,205.50"],
  ["codes and spaced thousands", "item;amount\na;1\u00a0200,50 €\nb;EUR 4", "€1,204.50"],
  ["two currencies", "item,amount\na,$5\nb,€3\nc,$1", "$6 + €3"],
  ["a currency column", "amount,currency\n5,USD\n3,CHF\n1,usd", "6 USD + 3 CHF"],
  ["four kinds of negative", "item,amount\na,-1\nb,(2.00)\nc,3-\nd,−4", "-10.00"],
  ["Swiss and Indian groups", "item;amount\na;1'000.5\nb;1,00,000", "101,000.5"],
  ["exponents", "item,amount\na,1.5E+3\nb,1e-2", "1,500.01"],
  ["more digits than a float holds", "item,amount\na,9007199254740993\nb,2", "9,007,199,254,740,995"],
  ["a mark that another value settles", "item;amount\na;1.234\nb;2,50", "1,236.50"],
  ["title rows", "Sales, spring\nExported,2026-03-01\n\nitem,day,amount\na,Mon,1\nb,Tue,2", "3"],
  ["a title over one column", "Sales, spring\n\namount\n1\n2.5", "3.5"],
  ["comments over one column", "# Source: till\namount\n1\n2.5", "3.5"],
  ["blank rows and a repeated header", "item,amount\n\na,1\n,\nitem,amount\nb,2\n", "3"],
  ["a row of units", "item,amount\n,$\na,1\nb,2", "3"],
  ["an unnamed index column", ",item,amount\n0,a,1\n1,b,2", "3"],
  ["a totals row", "item,amount\na,1\nb,2\nTotal:,3", "3"],
  ["an unlabelled totals row", "item,amount\na,1\nb,2\n,3", "3"],
  ["subtotals", "item,amount\na,1\nb,2\nNorth total,3\nc,4\nSouth total,4\nGrand total,7", "7"],
  ["a last row that happens to equal the others", "item,amount\na,1\nb,2\nc,3", "6"],
  ["a supplier called Total", "supplier,day,amount\nShell,Mon,10\nTotal,Tue,25", "35"],
])("totals a file with %s", (_name, csv, total) => {
  expect(answer(csv)).toContain(`The total of \`amount\` in \`sales.csv\` is **${total}**`);
});

test.each([
  ["missing values", 'item,amount\n"a\nb",1\nc,\nd,n/a', "There is no value on lines 4 and 5."],
  ["a totals row that is wrong", "item,amount\na,1\nb,2\nTotal,4", "Line 4 says 4, which does not match the rows."],
  ["a row that may be a total", "amount\n1\n2\n3", "I counted line 4, which may be a total."],
])("points out %s", (_name, csv, note) => {
  expect(answer(csv)).toContain(note);
});

test.each([
  ["an ambiguous number", "item;amount\na;5\nb;1.234", "Line 3 holds `1.234`, which is 1.234 in a file with"],
  ["conflicting marks", "item;amount\na;1.5\nb;2,5\nc;1,234", "Line 4 holds `1,234`"],
  ["words in the column", "item,amount\na,1\nb,about 5", "Line 3 holds `about 5`, which is not a number."],
  ["a date in the column", "item,amount\na,1\nb,01.02.2026", "Line 3 holds `01.02.2026`"],
  ["an unquoted separator", "item,amount\na,1\nb,1,200.50\nc,2", "line 3 has more values than there are columns"],
  ["an unclosed quote", 'item,amount\na,1\n"b,2\nc,3', "a quotation mark on line 3"],
  ["no header", "a,1\nb,2", "no row of column names"],
  ["no rows", "item,amount\n", "column names but no rows"],
  ["nothing in it", "\n", "the file is empty"],
  ["no such column", "item,price\na,1", "has no column named `amount`"],
])("gives no total for a file with %s, and says why", (_name, csv, reason) => {
  expect(answer(csv)).toContain(reason);
  expect(answer(csv)).not.toContain("The total of");
});

test.each([
  ["Total the amount", "`Amount`"],
  ["add up the amounts in sales.csv", "`Amount`"],
  ["What is the total net amount?", "`net_amount`"],
  ["sum price", "`Price (EUR)`"],
  ["Sum the total column", "`Total`"],
  ["Total the 数量 column", "`数量`"],
])("%j totals only %s", (request, column) => {
  const text = answer("Item,Amount,net_amount,Price (EUR),Total,数量\na,1,2,3,4,5", request);
  expect(text.match(/(?<=The total of )`.*?`/g)).toEqual([column]);
});

test("a request to filter is not passed off as done", () => {
  expect(answer("region,amount\nN,1\nS,5", "Total the amount by region")).toContain("cannot filter or group");
});

test("the same sums of money give the same total in every locale's notation", () => {
  const locales = fc.constantFrom("en-US", "de-DE", "fr-FR", "de-CH", "en-IN", "sv-SE");
  const amounts = fc.array(fc.integer({ min: -1e9, max: 1e9 }), { minLength: 1 });
  const money = (cents, locale) => (cents / 100).toLocaleString(locale, { minimumFractionDigits: 2 });
  fc.assert(
    fc.property(locales, fc.constantFrom(",", ";", "\t"), amounts, (locale, delimiter, cents) => {
      const rows = cents.map((amount) => `item${delimiter}"${money(amount, locale)}"`);
      const total = cents.reduce((sum, amount) => sum + amount, 0);
      expect(answer([`name${delimiter}amount`, ...rows].join("\n"))).toContain(`**${money(total, "en-US")}**`);
    }),
    { seed: 1 },
  );
});
