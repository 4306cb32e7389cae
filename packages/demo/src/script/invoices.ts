import { bullets, code, count, paragraphs } from "../markdown";
import { type Amount, formatAmount, formatSum, type Mark, readAmount, statedMark } from "../tables/amounts";
import type { Script } from "./play";
import { isTable, totalIn } from "./total";
import { type File, readFiles, searchFiles } from "./workspace";

const dueLine = /^\W*(?:(?:total|amount|balance) due|grand total)\b[\s:*]*(.*?)[\s*]*$/gim;
const totalLine = /^\W*total\b[\s:*]*(.*?)[\s*]*$/gim;

/** The task "Add up invoices". */
export function* addUpInvoices(request: string): Script {
  const { items, cut, unsearched } = yield* searchFiles("invoice");
  const paths = [...new Set(items.map(({ path }) => path))];
  if (paths.length === 0) {
    return paragraphs("I found no invoices: no file has the word in its name or its text.", unsearched);
  }
  if (paths.every(isTable)) return yield* totalIn(paths, [request]);

  const { files, problems } = yield* readFiles(paths);
  const counted: { path: string; amount: Amount }[] = [];
  for (const file of files) {
    const amount = amountDue(file, statedMark(request));
    if (typeof amount === "string") problems.push(`${code(file.path)}: ${amount}`);
    else counted.push({ path: file.path, amount });
  }
  const leftOut = problems.length > 0 && `Left out:\n\n${bullets(problems)}`;
  if (counted.length === 0) return paragraphs("I could not add up any invoice.", leftOut);

  const total = formatSum(counted.map(({ amount }) => amount));
  const rows = counted.map(({ path, amount }) => `| ${code(path).replaceAll("|", "\\|")} | ${formatAmount(amount)} |`);
  return paragraphs(
    leftOut || cut
      ? `The total may be incomplete. From ${count(counted.length, "invoice")} I get **${total}**.`
      : `You owe **${total}** on ${count(counted.length, "invoice")}.`,
    ["| Invoice | Due |", "| --- | ---: |", ...rows, `| **Total** | **${total}** |`].join("\n"),
    leftOut,
    cut && "The search results were cut short, so I may have missed an invoice.",
    unsearched,
  );
}

/** The amount, or why there is none. */
function amountDue({ text }: File, mark: Mark | undefined): Amount | string {
  const due = [...text.matchAll(dueLine)];
  const written = new Set((due.length > 0 ? due : [...text.matchAll(totalLine)]).map(([, value = ""]) => value));
  const [value, another] = written;
  if (value === undefined) return "it has no “Total due” line.";
  if (another !== undefined) return `it gives more than one total (${code(value)} and ${code(another)}).`;
  const amount = readAmount(value, mark);
  if (amount === "ambiguous")
    return `${code(value)} reads two ways. Ask again “with decimal points” or “with decimal commas”.`;
  return amount ?? (value ? `${code(value)} is not an amount.` : "its total is blank.");
}
