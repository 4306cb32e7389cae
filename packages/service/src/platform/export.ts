import { stringify } from "csv-stringify/sync";
import type { Stream } from "./guarded";

/** A file that is written as its reader takes it. */
export interface Export<Chunk extends string | Uint8Array = string> {
  name: string;
  mediaType: string;
  text: Stream<Chunk>;
}

export interface Format<Row> {
  mediaType: string;
  head: string;
  write(rows: Row[]): string;
}

export function csv<Row extends object>(columns: string[]): Format<Row> {
  return {
    mediaType: "text/csv; charset=utf-8",
    // Without a byte order mark, Excel reads UTF-8 as the machine's own encoding.
    head: `\ufeff${columns.join(",")}\r\n`,
    write: (rows) =>
      stringify(rows, {
        columns,
        record_delimiter: "windows",
        // Where spreadsheets split at semicolons, only the quotes keep `a;=1+1` in one cell.
        quoted_string: true,
        cast: { string: asText, boolean: String },
      }),
  };
}

/** Spreadsheets run a cell that starts like a formula, some of them after spaces too, unless an apostrophe leads. */
function asText(text: string): string {
  return /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
}

export function textOf<Row>({ head, write }: Format<Row>, batches: Stream<Row[]>): Stream<string> {
  return async function* (signal) {
    if (head) yield head;
    for await (const rows of batches(signal)) yield write(rows);
  };
}
