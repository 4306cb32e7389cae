import type { Endpoint } from "./definition";
import { membersOf } from "./json-members";
import { encodeText, encodeValue, itemsOf } from "./url-values";

export type BodyFormat = "json" | "form";

/** An argument's name, and its value as JSON text. */
export type Member = [name: string, json: string];

/** Undefined for a content type that no body can be written in. */
export function bodyFormatOf(contentType: string): BodyFormat | undefined {
  if (/^application\/x-www-form-urlencoded *(;|$)/i.test(contentType)) return "form";
  return /^\w+\/[\w.+-]*json[\w.+-]* *(;|$)/i.test(contentType) ? "json" : undefined;
}

/** What a body holds. Only an object has members. */
export interface Content {
  json: string;
  members: Member[];
}

/** `rest` are the arguments that neither the address nor a header takes. */
export function contentOf({ bodyParameter }: Endpoint, rest: Member[]): Content {
  const whole = rest.find(([name]) => name === bodyParameter)?.[1];
  if (whole !== undefined) return { json: whole, members: whole.startsWith("{") ? membersOf(whole) : [] };
  return { json: `{${rest.map(([name, json]) => `${JSON.stringify(name)}:${json}`).join(",")}}`, members: rest };
}

export function bodyProblem(endpoint: Endpoint, rest: Member[], format: BodyFormat): string | undefined {
  const { bodyParameter } = endpoint;
  const stray = bodyParameter && rest.find(([name]) => name !== bodyParameter);
  if (stray) return `"${stray[0]}" has no place in the request. The whole body goes in "${bodyParameter}".`;
  if (format === "json") return undefined;
  const { json, members } = contentOf(endpoint, rest);
  return json.startsWith("{") ? formProblem(members) : `"${bodyParameter}" is sent as a form, so it must be an object.`;
}

export function writeBody({ json, members }: Content, format: BodyFormat): string {
  if (format === "json") return json;
  return members
    .flatMap(([name, json]) => itemsOf(json).map((item) => `${encodeText(name)}=${encodeValue(item)}`))
    .join("&");
}

function formProblem(members: Member[]): string | undefined {
  const isFlat = (json: string): boolean => json !== "[]" && !itemsOf(json).some((item) => /^(null|[[{])/.test(item));
  const unfit = members.find(([, json]) => !isFlat(json));
  const flat = "a text, a number, true, false, or a list of one or more of these";
  return unfit && `"${unfit[0]}" is sent in a form, so it must be ${flat}.`;
}
