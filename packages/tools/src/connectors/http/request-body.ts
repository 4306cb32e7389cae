import { encodeText, encodeValue, itemsOf } from "./url-values";

export type BodyFormat = "json" | "form";

/** An argument's name, and its value as JSON text. */
export type Member = [name: string, json: string];

/** Undefined for a content type that no body can be written in. */
export function bodyFormatOf(contentType: string): BodyFormat | undefined {
  if (/^application\/x-www-form-urlencoded *(;|$)/i.test(contentType)) return "form";
  return /^\w+\/[\w.+-]*json[\w.+-]* *(;|$)/i.test(contentType) ? "json" : undefined;
}

export function writeBody(members: Member[], format: BodyFormat): string {
  if (format === "json") return `{${members.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}`;
  return members
    .flatMap(([name, json]) => itemsOf(json).map((item) => `${encodeText(name)}=${encodeValue(item)}`))
    .join("&");
}

export function formProblem(members: Member[]): string | undefined {
  const isFlat = (json: string): boolean => json !== "[]" && !itemsOf(json).some((item) => /^(null|[[{])/.test(item));
  const unfit = members.find(([, json]) => !isFlat(json));
  const flat = "a text, a number, true, false, or a list of one or more of these";
  return unfit && `"${unfit[0]}" is sent in a form, so it must be ${flat}.`;
}
