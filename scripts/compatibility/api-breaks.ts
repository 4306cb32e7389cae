import type { z } from "zod";
import type { DescribedRoute } from "../../apps/web/server/rest/openapi";

type Schema = z.core.JSONSchema.JSONSchema;

export interface ApiDocument {
  paths: Record<string, Record<string, DescribedRoute>>;
}

/**
 * Whatever could make a program that was written against `before` fail against `after`. New routes, optional inputs,
 * fields of a reply and values of its enums are no breaks.
 */
export function breaksBetween(before: ApiDocument, after: ApiDocument): string[] {
  return Object.entries(before.paths).flatMap(([path, methods]) =>
    Object.entries(methods).flatMap(([method, was]) => {
      const is = after.paths[path]?.[method];
      return (is ? routeBreaks(was, is) : ["it is gone"]).map(
        (problem) => `${method.toUpperCase()} ${path}: ${problem}`,
      );
    }),
  );
}

function routeBreaks(was: DescribedRoute, is: DescribedRoute): string[] {
  const contents = Object.entries(was.responses[200].content);
  return [
    ...(was.operationId === is.operationId ? [] : ["its operationId has changed"]),
    ...(is.description && !was.description ? ["it is now for admins"] : []),
    ...inputBreaks(inputOf(was), inputOf(is), "input"),
    ...contents.flatMap(([type, { schema }]) => {
      const content = is.responses[200].content[type];
      return content ? replyBreaks(schema, content.schema, "reply") : [`it no longer answers with ${type}`];
    }),
  ];
}

/** Its parameters and its body, as one object. */
function inputOf({ parameters, requestBody }: DescribedRoute): Schema {
  const fields = [
    ...parameters.map((each) => ({ ...each, name: `${each.in}.${each.name}` })),
    ...Object.entries(requestBody?.content ?? {}).map(([name, { schema }]) => ({ name, schema, required: true })),
  ];
  return {
    type: "object",
    properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
    required: fields.filter(({ required }) => required).map(({ name }) => name),
  };
}

const ceilings = ["maximum", "exclusiveMaximum", "maxLength", "maxItems"] as const;
const floors = ["minimum", "exclusiveMinimum", "minLength", "minItems"] as const;

/** All that was taken must still be. */
function inputBreaks(before: Schema, after: Schema, at: string): string[] {
  return eachMatched(before, after, (was, is) => {
    if (!covers(is, was)) return [`${at} no longer takes ${was.type ?? "anything"}`];
    const values = valuesOf(is);
    const tighter = [
      ...ceilings.filter((key) => Number(is[key] ?? Infinity) < Number(was[key] ?? Infinity)),
      ...floors.filter((key) => Number(is[key] ?? -Infinity) > Number(was[key] ?? -Infinity)),
      ...(["pattern", "format"] as const).filter((key) => is[key] && is[key] !== was[key]),
      ...(values && !valuesOf(was)?.every((value) => values.includes(value)) ? ["enum"] : []),
    ];
    return [
      ...tighter.map((key) => `${at} has a narrower ${key}`),
      ...(was.default === undefined || JSON.stringify(was.default) === JSON.stringify(is.default)
        ? []
        : [`${at} has another default`]),
      ...(is.required ?? [])
        .filter((name) => !was.required?.includes(name))
        .map((name) => `${at}.${name} is now required`),
      ...partBreaks(was, is, at, inputBreaks),
    ];
  });
}

/** All that was given must still be, and with no type that a reader does not expect. */
function replyBreaks(before: Schema, after: Schema, at: string): string[] {
  const strange = choicesOf(after).filter((is) => !choicesOf(before).some((was) => covers(was, is)));
  if (strange.length > 0) return strange.map(({ type }) => `${at} may now be ${type ?? "anything"}`);
  return eachMatched(
    before,
    after,
    (was, is) => [
      ...(was.required ?? [])
        .filter((name) => is.properties?.[name] && !is.required?.includes(name))
        .map((name) => `${at}.${name} may now be absent`),
      ...partBreaks(was, is, at, replyBreaks),
    ],
    (was) => was.type === "object" || was.type === "array",
  );
}

function partBreaks(was: Schema, is: Schema, at: string, compare: typeof inputBreaks): string[] {
  const inside = (before: unknown, after: unknown, name: string): string[] =>
    typeof before === "object" && before ? compare(before as Schema, Object(after), `${at}${name}`) : [];
  return [
    ...Object.entries(was.properties ?? {}).flatMap(([name, field]) =>
      is.properties?.[name] ? inside(field, is.properties[name], `.${name}`) : [`${at}.${name} is gone`],
    ),
    ...inside(was.items, is.items, "[]"),
    ...inside(was.additionalProperties, is.additionalProperties, ".*"),
  ];
}

/** Holds each of the former choices against the present one that suits it best. */
function eachMatched(
  before: Schema,
  after: Schema,
  compare: (was: Schema, is: Schema) => string[],
  matters: (was: Schema) => boolean = () => true,
): string[] {
  return choicesOf(before)
    .filter(matters)
    .flatMap((was) => {
      const alike = choicesOf(after).filter(({ type }) => type === was.type);
      const attempts = (alike.length > 0 ? alike : choicesOf(after)).map((is) => compare(was, is));
      return attempts.toSorted((a, b) => a.length - b.length)[0] ?? [];
    });
}

/** Unions spread out, and intersections joined. */
function choicesOf({ anyOf, oneOf, allOf, ...schema }: Schema): Schema[] {
  if (Array.isArray(schema.type)) return schema.type.map((type) => ({ ...schema, type }));
  const parts: Schema[] = [schema, ...(allOf ?? [])];
  const joined: Schema = Object.assign({}, ...parts, {
    properties: Object.assign({}, ...parts.map(({ properties }) => properties)),
    required: parts.flatMap(({ required }) => required ?? []),
  });
  return (anyOf ?? oneOf)?.flatMap((choice) => choicesOf({ ...joined, ...choice })) ?? [joined];
}

function covers(wide: Schema, narrow: Schema): boolean {
  return !wide.type || wide.type === narrow.type || (wide.type === "number" && narrow.type === "integer");
}

function valuesOf(schema: Schema): unknown[] | undefined {
  return "const" in schema ? [schema.const] : schema.enum;
}
