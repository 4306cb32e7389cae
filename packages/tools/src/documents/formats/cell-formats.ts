import { format, isDateFormat } from "numfmt";
import type { OfficePackage } from "./office";

/** Formats that a workbook names by number alone. Excel shows 14 and 22 in its reader's own way; here that is ISO's. */
const builtIn: Record<string, string> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  5: "$#,##0;($#,##0)",
  6: "$#,##0;($#,##0)",
  7: "$#,##0.00;($#,##0.00)",
  8: "$#,##0.00;($#,##0.00)",
  9: "0%",
  10: "0.00%",
  11: "0.00E+00",
  12: "# ?/?",
  13: "# ??/??",
  14: "yyyy-mm-dd",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  22: "yyyy-mm-dd h:mm",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  41: "#,##0;(#,##0)",
  42: "$#,##0;($#,##0)",
  43: "#,##0.00;(#,##0.00)",
  44: "$#,##0.00;($#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
  48: "##0.0E+0",
  // The dates and times of East Asian editions.
  ...Object.fromEntries([27, 28, 29, 30, 31, 36, 50, 51, 52, 53, 54, 57, 58].map((id) => [id, "yyyy-mm-dd"])),
  ...Object.fromEntries([32, 33, 34, 35, 55, 56].map((id) => [id, "h:mm:ss"])),
};

const daysFrom1900To1904 = 1_462;

export type ShowNumber = (value: number, style: number) => string;

export async function numberFormatsOf(
  office: OfficePackage,
  styles: string | undefined,
  is1904: boolean,
): Promise<ShowNumber> {
  const codes = { ...builtIn };
  const ids: string[] = [];
  let list = "";
  if (styles) {
    await office.walk(styles, {
      open(name, { numFmtId = "0", formatCode = "" }) {
        if (/^(?:numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(name)) list = name;
        if (name === "numFmt" && list === "numFmts") codes[numFmtId] = formatCode;
        if (name === "xf" && list === "cellXfs") ids.push(numFmtId);
      },
    });
  }

  const shows = ids.map((id) => showerOf(codes[id], is1904));
  return (value, style) => (shows[style] ?? general)(value);
}

function showerOf(code: string | undefined, is1904: boolean): (value: number) => string {
  if (!code || /^(?:general|@)$/i.test(code)) return general;
  try {
    const shift = is1904 && isDateFormat(code) && /[dy]/i.test(code) ? daysFrom1900To1904 : 0;
    format(code, 1);
    return (value) => format(code, value + shift, { nbsp: false }).trim();
  } catch {
    // A format that cannot be followed must not cost the number.
    return general;
  }
}

/** All fifteen digits, where a narrow column would show an account number as 1.23E+12. */
function general(value: number): string {
  return String(Number(value.toPrecision(15)));
}
