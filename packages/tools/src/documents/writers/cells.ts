import type { CellObject } from "write-excel-file/node";

const numberShape = /^(-?)([$€£]?)(0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.(\d+))?(%?)$/;
const dateShape = /^(\d{4}-\d\d-\d\d)(?:[ T](\d\d:\d\d(?::\d\d)?))?$/;
const digitsMax = 15;

/**
 * A number or a date only where Excel would show the very same text again, so that 00123 and long ids keep their digits.
 * Nothing becomes a formula. Excel reads `_x000D_` as a character's code, unless its underscore is written so too.
 */
export function cellOf(text: string, { groupsByComma }: { groupsByComma: boolean }): CellObject | null {
  if (text === "") return null;
  // Where commas do not part the cells, 1,250 and 1.250 can each mean either of two numbers.
  const isAmbiguous = !groupsByComma && /,|^-?\D?[1-9]\d{0,2}\.\d{3}%?$/.test(text);
  return (
    (isAmbiguous ? null : numberOf(text)) ??
    dateOf(text) ?? { type: String, value: text.replace(/_(?=x[\dA-F]{4}_)/gi, "_x005F_"), wrap: text.includes("\n") }
  );
}

function numberOf(text: string): CellObject | null {
  const [, sign, currency, whole, decimals = "", percent] = numberShape.exec(text) ?? [];
  const digits = whole?.replaceAll(",", "");
  if (!whole || !digits || digits.length + decimals.length > digitsMax) return null;
  const value = Number(`${sign}${digits}.${decimals}0${percent ? "e-2" : ""}`);
  if (Object.is(value, -0)) return null;
  const format = `${currency && `"${currency}"`}${whole.includes(",") ? "#,##0" : "0"}${decimals && `.${"0".repeat(decimals.length)}`}${percent}`;
  return { type: Number, value, format };
}

function dateOf(text: string): CellObject | null {
  const [, day, time] = dateShape.exec(text) ?? [];
  const value = new Date(`${day}T${time ?? "00:00"}Z`);
  // Excel's calendar is wrong before March 1900.
  if (!day || day < "1900-03-01" || Number.isNaN(value.getTime()) || !value.toISOString().startsWith(day)) return null;
  const clock = time === undefined ? "" : time.length > 5 ? " hh:mm:ss" : " hh:mm";
  return { type: Date, value, format: `yyyy-mm-dd${clock}` };
}
