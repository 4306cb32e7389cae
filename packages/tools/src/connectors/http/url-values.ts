import { limits } from "../../limits";
import { membersOf } from "./json-members";

const exponentForm = /^(-?)(\d+)(?:\.(\d+))?e([+-]?\d+)$/i;

/** The items of a JSON list, or else the value itself, each as JSON text. */
export function itemsOf(json: string): string[] {
  return json.startsWith("[") ? membersOf(json).map(([, item]) => item) : [json];
}

export function textOfValue(json: string): string {
  return json.startsWith('"') ? JSON.parse(json) : withoutExponent(json);
}

/** A JSON value as it is written in an address or a form. */
export function encodeValue(json: string): string {
  return encodeText(textOfValue(json));
}

export function encodeText(text: string): string {
  return encodeURIComponent(text.toWellFormed());
}

export function isTooLongToWriteOut(json: string): boolean {
  return Math.abs(Number(exponentForm.exec(json)?.[4])) > limits.exponentMax;
}

/** Many servers read "1e3" as 1. The digits are moved as text, so none is lost. */
function withoutExponent(json: string): string {
  const [, sign, whole, fraction = "", exponent] = exponentForm.exec(json) ?? [];
  if (whole === undefined) return json;
  const point = whole.length + Number(exponent);
  const digits = "0".repeat(Math.max(-point, 0)) + (whole + fraction).padEnd(point, "0");
  const before = digits.slice(0, Math.max(point, 0)).replace(/^0+/, "") || "0";
  const after = digits.slice(Math.max(point, 0)).replace(/(?<!0)0+$/, "");
  return `${sign}${before}${after && `.${after}`}`;
}
