import { stringify } from "csv-stringify/sync";
import { AuditEntry } from "./entries";

interface Format {
  mediaType: string;
  head: string;
  write(entries: AuditEntry[]): string;
}

const columns = Object.keys(AuditEntry.shape);

export const formats = {
  csv: {
    mediaType: "text/csv; charset=utf-8",
    // Without a byte order mark, Excel reads UTF-8 as the machine's own encoding.
    head: `\ufeff${columns.join(",")}\r\n`,
    write: (entries) =>
      stringify(entries, {
        columns,
        record_delimiter: "windows",
        // Where spreadsheets split at semicolons, only the quotes keep `a;=1+1` in one cell.
        quoted_string: true,
        cast: { string: asText },
      }),
  },
  jsonl: {
    mediaType: "application/jsonl; charset=utf-8",
    head: "",
    write: (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join(""),
  },
} satisfies Record<string, Format>;

/** Spreadsheets run a cell that starts like a formula, some of them after spaces too, unless an apostrophe leads. */
function asText(text: string): string {
  return /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
}
