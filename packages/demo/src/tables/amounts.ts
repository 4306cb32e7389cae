import Big from "big.js";
import { limits } from "../limits";

/** The decimal mark. */
export type Mark = "." | ",";

/** `unit` is a currency or `%`, or empty. `places` is how many decimals were written. */
export type Amount = { value: Big; places: number; unit: string };

const symbols: Record<string, string> = { EUR: "€", GBP: "£", US$: "$" };
const currencyCodes = Intl.supportedValuesOf("currency").join("|");
const unitPattern = new RegExp(`[A-Z]{0,2}\\p{Sc}|(?<!\\p{L})(?:${currencyCodes}|kr\\.?|zł|Kč)(?!\\p{L})|%`, "u");

// Groups of three, or of two and then three as in India.
const numberPatterns: Record<Mark, RegExp> = {
  ".": /^(\d*|[1-9]\d{0,2}(?:(?:[, '’]\d{3})+|(?:,\d\d)+,\d{3}))(?:\.(\d+))?(e[+-]?\d\d?)?$/i,
  ",": /^(\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,(\d+))?(e[+-]?\d\d?)?$/i,
};

function readWith(mark: Mark, written: string): Amount | undefined {
  if (written.length > limits.numberCharsMax) return undefined;
  // Spreadsheets write '12 or ="12" to keep a number as text.
  const text = written.normalize("NFKC").replace(/^'|^="|"$/g, "");
  const unit = unitPattern.exec(text)?.[0] ?? "";
  const signed = text.replace(unit, "").replace(/[−–]/, "-").trim();
  const negated = /^-(.+)$|^\((.+)\)$|^(.+)-$/.exec(signed)?.slice(1).find(Boolean);
  const [, whole = "", fraction = "", exponent = ""] =
    numberPatterns[mark].exec((negated ?? signed.replace(/^\+/, "")).trim()) ?? [];
  if (!whole && !fraction) return undefined;
  const value = new Big(`${negated ? "-" : ""}0${whole.replace(/\D/g, "")}.${fraction}0${exponent}`);
  const places = exponent ? (value.toFixed().split(".")[1]?.length ?? 0) : fraction.length;
  return { value, places, unit: unitOf(unit) };
}

export function unitOf(currency: string): string {
  return Object.hasOwn(symbols, currency) ? (symbols[currency] ?? currency) : currency;
}

/** `1,234` and `1.234` are "ambiguous" unless `mark` settles them, or a dollar or pound sign in front does. */
export function readAmount(written: string, mark?: Mark): Amount | "ambiguous" | undefined {
  const point = readWith(".", written);
  const comma = readWith(",", written);
  if (!point || !comma || point.value.eq(comma.value)) return point ?? comma;
  if (mark) return mark === "." ? point : comma;
  return /^[-(]?[$£]-?\d+,/.test(written) ? point : "ambiguous";
}

/** The decimal mark that the values prove, if some prove one and none proves the other. */
export function provenMark(values: string[]): Mark | undefined {
  const point = values.some((value) => readWith(".", value) && !readWith(",", value));
  const comma = values.some((value) => readWith(",", value) && !readWith(".", value));
  if (point === comma) return undefined;
  return point ? "." : ",";
}

export function statedMark(request: string): Mark | undefined {
  if (/\bdecimal commas?\b|^\W*commas?\W*$/i.test(request)) return ",";
  return /\bdecimal (point|dot)s?\b|^\W*(point|dot)s?\W*$/i.test(request) ? "." : undefined;
}

function sumOf(amounts: Amount[]): Big {
  return amounts.reduce((sum, { value }) => sum.plus(value), new Big(0));
}

export function formatAmount({ value, places, unit }: Amount): string {
  const digits = value
    .abs()
    .toFixed(places)
    .replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en-US"));
  const sign = value.lt(0) ? "-" : "";
  if (/\p{Sc}/u.test(unit)) return sign + unit + digits;
  return sign + digits + (unit === "" || unit === "%" ? unit : ` ${unit}`);
}

/** Different currencies are never added to each other: the result is then "$5.00 + €3.00". */
export function formatSum(amounts: Amount[]): string {
  const units = [...new Set(amounts.map(({ unit }) => unit))];
  const named = units.filter(Boolean);
  // Often only the first row carries the currency sign. A bare number beside percentages is not one of them.
  const shared = named.length === 1 && named[0] !== "%";
  return (shared ? named : units)
    .map((unit) => {
      const group = shared ? amounts : amounts.filter((amount) => amount.unit === unit);
      const places = group.reduce((most, amount) => Math.max(most, amount.places), 0);
      return formatAmount({ value: sumOf(group), places, unit });
    })
    .join(" + ");
}
