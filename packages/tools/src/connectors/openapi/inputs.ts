// What an operation takes, in one form for OpenAPI 3 and Swagger 2.0.

import { limits } from "../../limits";
import { bodyFormatOf } from "../http/request-body";
import { resolve } from "./references";
import { labelOf, listOf, mapOf, type Node, type Outcome, refused, textOf } from "./values";

export interface Parameter {
  name: string;
  place: string;
  isRequired: boolean;
  schema: Node;
  /** `json` for a value that is sent as JSON text, or else one of OpenAPI 3's styles. */
  style: string;
  /** What stands between the items of a list. Without one, a list repeats its key. */
  separator: string | undefined;
}

export interface Body {
  /** The media types that the API takes. */
  types: string[];
  /** The one of them that can be written. */
  type: string | undefined;
  isRequired: boolean;
  schema: Node;
}

export interface Inputs {
  parameters: Parameter[];
  body: Body | undefined;
}

export const jsonType = "application/json";
const formType = "application/x-www-form-urlencoded";
const separators = new Map(
  Object.entries({ ssv: " ", tsv: "\t", pipes: "|", spaceDelimited: " ", pipeDelimited: "|" }),
);

export function inputsOf(root: Node, item: Node, operation: Node): Outcome<Inputs> {
  const listed = [...listOf(item.parameters), ...listOf(operation.parameters)];
  if (listed.length > limits.openApi.parametersMax)
    return refused(`It has over ${limits.openApi.parametersMax} parameters.`);
  // An operation's own parameter replaces its path's.
  const declared = new Map<string, Node>();
  for (const entry of listed) {
    const parameter = resolve(root, entry);
    if (!parameter.ok) return refused(`A parameter cannot be read: ${parameter.problem}`);
    const [place, name] = [textOf(parameter.value.in).trim().toLowerCase(), textOf(parameter.value.name)];
    declared.set(`${place} ${place === "header" ? name.toLowerCase() : name}`, { ...parameter.value, in: place });
  }
  const requestBody = resolve(root, operation.requestBody);
  if (!requestBody.ok) return refused(`Its body cannot be read: ${requestBody.problem}`);

  const all = [...declared.values()];
  const parameters = all
    .filter((node) => node.in !== "body" && node.in !== "formdata" && textOf(node.name))
    .map((node) => parameterOf(node, "swagger" in root));
  const consumes = listOf(operation.consumes ?? root.consumes).map(textOf);
  return { ok: true, value: { parameters, body: bodyOf(requestBody.value) ?? swaggerBodyOf(all, consumes) } };
}

function parameterOf(node: Node, isSwagger: boolean): Parameter {
  const [content] = Object.values(mapOf(node.content));
  // Swagger has a parameter's schema in the parameter itself.
  const schema = node.schema ?? mapOf(content).schema ?? node;
  const style = content ? "json" : textOf(node.style) || "form";
  const isExploded = isSwagger ? node.collectionFormat === "multi" : (node.explode ?? !separators.has(style)) === true;
  const separator = separators.get(isSwagger ? textOf(node.collectionFormat) : style) ?? ",";
  return {
    name: textOf(node.name),
    place: labelOf(node.in),
    isRequired: node.required === true || node.in === "path",
    schema: described(schema, node),
    style,
    separator: isExploded && node.in === "query" ? undefined : separator,
  };
}

function described(schema: unknown, { description, example }: Node): Node {
  return { ...mapOf(schema), ...(textOf(description) && { description }), ...(example !== undefined && { example }) };
}

function bodyOf(requestBody: Node): Body | undefined {
  const content = mapOf(requestBody.content);
  const types = Object.keys(content);
  if (types.length === 0) return undefined;
  const chosen = writableAmong(types);
  const schema = described(mapOf(chosen && content[chosen]).schema, requestBody);
  return { types, type: chosen && concrete(chosen), isRequired: requestBody.required === true, schema };
}

function swaggerBodyOf(parameters: Node[], consumes: string[]): Body | undefined {
  const whole = parameters.find((node) => node.in === "body");
  if (whole) {
    const content = (consumes.length > 0 ? consumes : [jsonType]).map((type) => [type, { schema: whole.schema }]);
    return bodyOf({ ...whole, content: Object.fromEntries(content) });
  }
  const fields = parameters.filter((node) => node.in === "formdata");
  if (fields.length === 0) return undefined;
  const multipart = "multipart/form-data";
  const isMultipart =
    fields.some(({ type }) => type === "file") || (consumes.includes(multipart) && !consumes.includes(formType));
  const schema = {
    properties: Object.fromEntries(fields.map((field) => [textOf(field.name), field])),
    required: fields.filter((field) => field.required === true).map((field) => field.name),
  };
  return bodyOf({
    required: schema.required.length > 0,
    content: { [isMultipart ? multipart : formType]: { schema } },
  });
}

/** Plain JSON before its dialects, and those before a form, which cannot nest. */
function writableAmong(types: string[]): string | undefined {
  return (
    types.find((type) => concrete(type) === jsonType) ??
    types.find((type) => bodyFormatOf(type) === "json" && !/ndjson|jsonl|json-seq/.test(type)) ??
    types.find((type) => bodyFormatOf(type) === "form")
  );
}

function concrete(type: string): string {
  return /^(\*\/\*|application\/(\*|\*\+json|json))\s*(;\s*charset=[\w-]+)?$/i.test(type) ? jsonType : type;
}
