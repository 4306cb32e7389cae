import { isMap, type JsonSchema, parametersOf, requiredOf } from "../json-schema";
import type { Parameter } from "./inputs";
import { typesOf } from "./keywords";
import { schemaOf, type Walk } from "./schema";
import { labelOf, listOf, mapOf, type Outcome, refused } from "./values";

/** One value that the model gives for the address or a header. */
export interface Slot {
  /** Its name in the request. */
  key: string;
  place: "path" | "query" | "header";
  isRequired: boolean;
  schema: JsonSchema;
  isCommaList?: boolean;
}

/** Roundtrip or the network sets these. */
const ownHeader =
  /^(accept(-encoding)?|connection|content-(type|length)|expect|host|idempotency-key|keep-alive|te|trailer|transfer-encoding|upgrade|user-agent)$/i;
/** With one of these, a call that was judged as one thing could be another. */
const steeringHeader = /^(forwarded|x-forwarded-.*|x-(http-)?method(-override)?|x-(original|rewrite)-url)$/i;

/** The slots that stand for a parameter, or why it cannot be sent. */
export function slotsOf(parameter: Parameter, walk: Walk): Outcome<Slot[]> {
  const { name: key, place, isRequired, style, separator } = parameter;
  const unfit = (why: string): Outcome<Slot[]> => refused(`The parameter "${labelOf(key)}" ${why}.`);
  if (place === "header" && ownHeader.test(key)) return { ok: true, value: [] };
  if (place !== "path" && place !== "query" && place !== "header")
    return unfit(
      place === "cookie" ? "goes in the cookie, which a tool cannot set" : `has the unknown place "${place}"`,
    );
  if (place === "header" && steeringHeader.test(key)) return unfit("would let the model redirect the request");
  if (style === "matrix" || style === "label") return unfit(`has the ${style} style, which cannot be written`);

  const schema = schemaOf(parameter.schema, walk);
  const one = (slot: Partial<Slot>): Outcome<Slot[]> => ({
    ok: true,
    value: [{ key, place, isRequired, schema, ...slot }],
  });
  const types = typesOf(schema);
  if (style === "json")
    return one(place === "query" && types.includes("object") ? {} : { schema: asText(schema, "As JSON text.") });
  if (isNested(schema)) {
    const members = place === "query" && types.includes("object") ? membersOf(parameter, schema, walk) : [];
    return members.length > 0 ? { ok: true, value: members } : unfit("holds objects, which cannot be written there");
  }
  if (!canBeList(schema) || separator === undefined || place === "header") return one({});
  if (place === "query" && separator === ",") return one({ isCommaList: true });
  return one({ schema: asText(schema, `Values separated by ${JSON.stringify(separator)}.`) });
}

/** Whether every value that fits holds an object, or a list within a list. */
export function isNested(schema: JsonSchema): boolean {
  const branches = listOf(schema.anyOf)
    .map(mapOf)
    .filter(({ type }) => type !== "null");
  if (branches.length > 0) return branches.every(isNested);
  const items = mapOf(schema.items);
  return typesOf(schema).includes("object") || (isMap(schema.items) && (canBeList(items) || isNested(items)));
}

function canBeList(schema: JsonSchema): boolean {
  return typesOf(schema).includes("array") || listOf(schema.anyOf).map(mapOf).some(canBeList);
}

/** An object in a query is a key for each property: `filter[status]` in the deep style, and otherwise `status`. */
function membersOf({ name, style, separator, isRequired }: Parameter, schema: JsonSchema, walk: Walk): Slot[] {
  if (style !== "deepObject" && separator !== undefined) return [];
  return Object.entries(parametersOf(schema)).flatMap(([member, of]): Slot[] => {
    const key = style === "deepObject" ? `${name}[${member}]` : member;
    const slot = { key, isRequired: isRequired && requiredOf(schema).includes(member), schema: mapOf(of) };
    if (!isNested(slot.schema)) return [{ ...slot, place: "query" }];
    walk.notes.add(`The parameter "${labelOf(key)}" holds objects, so it is left out.`);
    return [];
  });
}

function asText({ description, items }: JsonSchema, how: string): JsonSchema {
  const choices = listOf(mapOf(items).enum).join(", ");
  return {
    type: "string",
    description: [description, how, choices && `Each is one of: ${choices}.`].filter(Boolean).join(" "),
  };
}
