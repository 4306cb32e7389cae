import { bodyFormatOf } from "../http/request-body";
import { isMap, type JsonSchema, parametersOf, requiredOf } from "../json-schema";
import type { Body } from "./inputs";
import { typesOf } from "./keywords";
import { isNested } from "./parameters";
import { schemaOf, type Walk } from "./schema";
import { labelOf, mapOf, type Outcome, refused } from "./values";

/** The schema of a body, as far as it can be sent. */
export function bodySchemaOf({ type, types, schema: source }: Body, walk: Walk): Outcome<JsonSchema> {
  if (!type) return refused(`Its body is ${labelOf(types.join(" or "))}. A tool sends only JSON or a plain form.`);
  const schema = schemaOf(source, walk);
  if (bodyFormatOf(type) === "json") return { ok: true, value: schema };

  if (typesOf(schema).some((name) => name !== "object" && name !== "null")) return refused("Its form has no fields.");
  const fields = Object.entries(parametersOf(schema));
  const nested = fields.filter(([, field]) => isNested(mapOf(field))).map(([name]) => name);
  const needed = nested.find((name) => requiredOf(schema).includes(name));
  if (needed) return refused(`The field "${labelOf(needed)}" holds objects, which a form cannot.`);
  if (nested.length > 0)
    walk.notes.add(`A form cannot hold objects, so these are left out: ${labelOf(nested.join(", "))}`);
  const properties = Object.fromEntries(fields.filter(([name]) => !nested.includes(name)));
  return { ok: true, value: { ...schema, ...(fields.length > 0 && { properties }) } };
}

/** Whether its properties say all there is to say, so that they can be the tool's own parameters. */
export function isPlainObject(schema: JsonSchema): boolean {
  const { properties, anyOf, additionalProperties } = schema;
  const names = Object.keys(parametersOf(schema));
  const isClosed = additionalProperties === false || (additionalProperties === undefined && names.length > 0);
  return isMap(properties) && !anyOf && isClosed && names.every((name) => /^[\w.-]{1,64}$/.test(name));
}
