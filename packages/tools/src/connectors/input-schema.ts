import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { isMap, type JsonSchema, parametersOf, requiredOf, schemaMaps } from "./json-schema";

/** Something about the part of a schema that is at `path`. */
export interface SchemaRemark {
  path: (string | number)[];
  message: string;
}

const parameterName = /^[\w.-]{1,64}$/;
const standard = addFormats(new Ajv2020({ strict: false, logger: false }));

/** Why a tool cannot have this input schema. One that a provider refuses would fail every request of its agents. */
export function schemaProblems(schema: JsonSchema): SchemaRemark[] {
  const misplaced = misplacedParameters(schema);
  if (misplaced.length > 0) return misplaced;
  if (!standard.validateSchema({ ...schema, $schema: undefined })) {
    const { instancePath = "", message, params } = standard.errors?.[0] ?? {};
    const steps = instancePath.split("/").slice(1);
    const path = steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const fault = params?.allowedValues ? `must be one of ${params.allowedValues.join(", ")}` : message;
    return [{ path, message: `This is not valid JSON Schema: ${path.join(".")} ${fault}.` }];
  }
  const refused = [...refusedByProviders(schema), ...splitTexts(schema), ...unlistedRequirements(schema, "closed")];
  return refused.length > 0 ? refused : compileProblems(schema);
}

/** What is valid, but will not be checked or leaves the model to guess. */
export function schemaWarnings(schema: JsonSchema): SchemaRemark[] {
  const remarks = subschemas(schema, []).flatMap(({ node, path }) => [
    ...Object.entries(parametersOf(node)).flatMap(([name, parameter]) => {
      const message = vaguenessOf(name, isMap(parameter) ? parameter : {});
      return message ? [{ path: [...path, "properties", name], message }] : [];
    }),
    ...unknownWordsIn(node, path),
  ]);
  return [...remarks, ...unlistedRequirements(schema, "open")];
}

/** `{ amount: { type: number } }` is valid, but has no parameters and accepts anything. */
function misplacedParameters(schema: JsonSchema): SchemaRemark[] {
  const holdsMap = [...schemaMaps, ...singleSchemas, "unevaluatedProperties", "default", "const"];
  const unknown = unknownKeywordsIn(schema);
  const isParameter = ([key, value]: [string, unknown]): boolean =>
    isMap(value) ? isTypeName(value.type) && !holdsMap.includes(key) : isTypeName(value) && unknown.includes(key);
  return Object.entries(schema)
    .filter((entry) => isParameter(entry) && !entry[0].startsWith("x-"))
    .map(([key]) => ({
      path: [key],
      message: `"${key}" looks like a parameter. Put it under properties, as in properties: { ${key}: { type: … } }.`,
    }));
}

function isTypeName(value: unknown): boolean {
  return ["string", "number", "integer", "boolean", "array", "object"].some((name) => [value].flat().includes(name));
}

/** Required names that are not among the properties. No call can fit a closed schema that has one. */
function unlistedRequirements(schema: JsonSchema, among: "open" | "closed"): SchemaRemark[] {
  return subschemas(schema, []).flatMap(({ node, path }) => {
    const isClosed = node.additionalProperties === false;
    // A branch of anyOf or if may require what the schema around it lists.
    const isWhole = isClosed || (node.type === "object" && (path.length === 0 || "properties" in node));
    if (!isWhole || "patternProperties" in node || isClosed !== (among === "closed")) return [];
    const effect = isClosed ? "no call can fit" : "the model must guess what to send";
    return requiredOf(node)
      .filter((name) => !Object.hasOwn(parametersOf(node), name))
      .map((name) => ({
        path: [...path, "required"],
        message: `"${name}" is required, but is not under properties, so ${effect}. Correct the name, or add it.`,
      }));
  });
}

function refusedByProviders(schema: JsonSchema): SchemaRemark[] {
  const remarks: SchemaRemark[] = [];
  if (schema.type !== "object") remarks.push({ path: ["type"], message: "A tool's input must have the type object." });
  for (const keyword of ["anyOf", "oneOf", "allOf", "$async"].filter((candidate) => candidate in schema)) {
    const message = `A tool's input cannot have ${keyword} at its top. List every parameter under properties.`;
    remarks.push({ path: [keyword], message });
  }
  for (const name of Object.keys(parametersOf(schema)).filter((candidate) => !parameterName.test(candidate))) {
    const rule = "needs 1 to 64 ASCII letters, digits, dots, dashes or underscores, or models refuse the tool";
    remarks.push({ path: ["properties", name], message: `A parameter's name ${rule}.${queryAdviceFor(name)}` });
  }
  for (const { path } of subschemas(schema, []).filter(({ node }) => "nullable" in node)) {
    const message = 'Models refuse the keyword nullable. Write a list of types instead, such as ["string", "null"].';
    remarks.push({ path: [...path, "nullable"], message });
  }
  return remarks;
}

/** The path can give a query key any name, whatever its parameter is called. */
function queryAdviceFor(key: string): string {
  const name = key.match(/[\w.-]+/g)?.at(-1);
  if (!name || !parameterName.test(name) || /[^!-~]|[{}&=#\\]/.test(key)) return "";
  return ` For a query key, name the parameter ${name} and put ?${key}={${name}} in the path.`;
}

/** YAML reads `{ description: In dollars, rounded }` as half a description and a keyword with no value. */
function splitTexts(schema: JsonSchema): SchemaRemark[] {
  const advice = "If it is the rest of a text with a comma, put that text in quotes.";
  return subschemas(schema, []).flatMap(({ node, path }) =>
    unknownKeywordsIn(node)
      .filter((keyword) => node[keyword] === null)
      .map((keyword) => ({
        path: [...path, keyword],
        message: `"${keyword}" is no keyword, and has no value. ${advice}`,
      })),
  );
}

function unknownKeywordsIn(node: JsonSchema): string[] {
  return Object.keys(node).filter((keyword) => !Object.hasOwn(standard.RULES.keywords, keyword));
}

function compileProblems(schema: JsonSchema): SchemaRemark[] {
  // An instance of its own, because Ajv keeps whatever it has compiled, and most drafts are thrown away.
  const ajv = addFormats(new Ajv2020({ strict: false, logger: false, meta: false, validateSchema: false }));
  try {
    // Running it finds a schema that does nothing but refer to itself.
    ajv.compile({ ...schema, $schema: undefined })({});
    return [];
  } catch (error) {
    const cause = error instanceof RangeError ? "it refers to itself without end" : (error as Error).message;
    return [{ path: [], message: `This schema cannot be used: ${cause}.` }];
  }
}

function unknownWordsIn(node: JsonSchema, path: SchemaRemark["path"]): SchemaRemark[] {
  const remark = (key: string, what: string): SchemaRemark => ({
    path: [...path, key],
    message: `The ${what} is unknown, so nothing checks it and a model may refuse it. Correct it, or remove it.`,
  });
  const isOddFormat = typeof node.format === "string" && !Object.hasOwn(standard.formats, node.format);
  return [
    ...unknownKeywordsIn(node).map((keyword) => remark(keyword, `keyword "${keyword}"`)),
    ...(isOddFormat ? [remark("format", `format "${node.format}"`)] : []),
  ];
}

function vaguenessOf(name: string, parameter: JsonSchema): string | undefined {
  const description = typeof parameter.description === "string" ? parameter.description.trim() : "";
  const shapes = ["format", "pattern", "enum", "const", "examples", "properties", "$ref"];
  if (shapes.some((keyword) => keyword in parameter)) return undefined;
  if (!description)
    return `The parameter "${name}" has no description or format, so the model must guess what to send.`;
  const isMoment =
    parameter.type === "string" && /(^|[_.-])(date|time|since|until)$|_at$|[a-z](Date|Time|At)$/.test(name);
  if (!isMoment || /\d|YYYY|HH/i.test(description)) return undefined;
  return `The parameter "${name}" looks like a date or a time but has no format, so the model must guess how to write it.`;
}

const schemaLists = ["anyOf", "oneOf", "allOf", "prefixItems"];
const singleSchemas = ["items", "contains", "additionalProperties", "propertyNames", "not", "if", "then", "else"];

/** The schema and every schema within it. */
function subschemas(node: unknown, path: SchemaRemark["path"]): { node: JsonSchema; path: SchemaRemark["path"] }[] {
  if (!isMap(node)) return [];
  const within = Object.entries(node).flatMap(([keyword, value]) => {
    if (singleSchemas.includes(keyword)) return subschemas(value, [...path, keyword]);
    if (schemaLists.includes(keyword) && Array.isArray(value)) {
      return value.flatMap((item, index) => subschemas(item, [...path, keyword, index]));
    }
    const named = schemaMaps.includes(keyword) && isMap(value) ? Object.entries(value) : [];
    return named.flatMap(([name, item]) => subschemas(item, [...path, keyword, name]));
  });
  return [{ node, path }, ...within];
}
