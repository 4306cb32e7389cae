import type { Scalar } from "@roundtrip/harness";
import { isMap, type JsonSchema, parametersOf } from "@roundtrip/tools";
import { limits } from "../limits";

export type ValueType = "string" | "number" | "boolean";

/** A value that a condition can name. Lists are looked through, as matchers do. */
export interface Argument {
  /** With dots, as in `customer.country`. */
  name: string;
  /** Empty if the schema does not say. */
  types: ValueType[];
  /** The only values that it can have, if the schema lists them. */
  choices: Scalar[] | null;
  description: string;
}

export interface Signature {
  arguments: Argument[];
  /** The objects that may hold arguments which the schema does not name. The empty name is the call itself. */
  open: string[];
}

const valueTypes = new Map<unknown, ValueType>([
  ["string", "string"],
  ["number", "number"],
  ["integer", "number"],
  ["boolean", "boolean"],
]);

/** Breadth first, so that a schema which refers to itself is cut off at its deepest arguments. */
export function signatureOf(root: JsonSchema): Signature {
  const signature: Signature = { arguments: [], open: [] };
  const queue = [{ name: "", depth: 0, schemas: [root] as unknown[] }];
  for (const { name, depth, schemas } of queue) {
    const forms = formsOf(schemas, root);
    const members = membersOf(forms);
    const isCut = depth >= limits.argumentLevelsMax || queue.length + members.size > limits.argumentsListedMax;
    const isShapeless = name !== "" && members.size === 0 && forms.every(mayBeObject);
    if ((isCut && members.size > 0) || isShapeless || forms.some(takesOtherKeys)) signature.open.push(name);

    const argument = argumentOf(name, forms);
    const isValue = argument.types.length > 0 || (members.size === 0 && !forms.some(({ type }) => type === "object"));
    if (name !== "" && isValue) signature.arguments.push(argument);
    if (isCut) continue;
    for (const [key, schemas] of members)
      queue.push({ name: name ? `${name}.${key}` : key, depth: depth + 1, schemas });
  }
  return signature;
}

export function mayHold({ arguments: named, open }: Signature, name: string): boolean {
  return named.some((argument) => argument.name === name) || open.some((at) => !at || name.startsWith(`${at}.`));
}

/** One entry for each name, wide enough for every tool that has it. */
export function mergedArguments(signatures: readonly Signature[]): Argument[] {
  const merged = new Map<string, Argument>();
  for (const argument of signatures.flatMap((signature) => signature.arguments)) {
    const seen = merged.get(argument.name) ?? argument;
    const isTyped = seen.types.length > 0 && argument.types.length > 0;
    merged.set(argument.name, {
      ...seen,
      types: isTyped ? [...new Set([...seen.types, ...argument.types])] : [],
      choices: seen.choices && argument.choices && [...new Set([...seen.choices, ...argument.choices])],
    });
  }
  return [...merged.values()];
}

/** These schemas, with all that they refer to, combine or hold as a list's items. */
function formsOf(schemas: readonly unknown[], root: JsonSchema): JsonSchema[] {
  const forms = new Set(schemas.filter(isMap));
  for (const form of forms) {
    const { anyOf, oneOf, allOf, items, prefixItems, $ref } = form;
    const parts = [anyOf, oneOf, allOf, form.then, form.else, items, prefixItems, resolve($ref, root)];
    for (const part of parts.flat().filter(isMap)) forms.add(part);
  }
  return [...forms];
}

function resolve(ref: unknown, root: JsonSchema): unknown {
  if (typeof ref !== "string" || !/^#(\/|$)/.test(ref)) return undefined;
  const steps = ref.split("/").slice(1);
  return steps.reduce<unknown>((node, step) => Object(node)[step.replaceAll("~1", "/").replaceAll("~0", "~")], root);
}

function membersOf(forms: readonly JsonSchema[]): Map<string, unknown[]> {
  const members = new Map<string, unknown[]>();
  for (const [key, schema] of forms.flatMap((form) => Object.entries(parametersOf(form)))) {
    members.set(key, [...(members.get(key) ?? []), schema]);
  }
  return members;
}

function mayBeObject(form: JsonSchema): boolean {
  const types = [form.type ?? "object"].flat();
  return !listedBy(form) && (types.includes("object") || types.includes("array"));
}

function takesOtherKeys({ additionalProperties, patternProperties }: JsonSchema): boolean {
  return Boolean(additionalProperties || patternProperties);
}

function listedBy(form: JsonSchema): unknown[] | undefined {
  if ("const" in form) return [form.const];
  return Array.isArray(form.enum) ? form.enum : undefined;
}

function argumentOf(name: string, forms: readonly JsonSchema[]): Argument {
  const declaredBy = ({ type }: JsonSchema): ValueType[] => [type].flat().flatMap((one) => valueTypes.get(one) ?? []);
  const listed = forms.flatMap((form) => listedBy(form) ?? []).filter(isScalar);
  const isFree = forms.some((form) => !listedBy(form) && declaredBy(form).length > 0);
  const types = [...forms.flatMap(declaredBy), ...listed.flatMap((value) => valueTypes.get(typeof value) ?? [])];
  const description = forms.map((form) => form.description).find((text) => typeof text === "string") ?? "";
  return {
    name,
    types: [...new Set(types)],
    choices: isFree || listed.length === 0 ? null : [...new Set(listed)],
    description: description.slice(0, limits.descriptionCharsMax),
  };
}

function isScalar(value: unknown): value is Scalar {
  return valueTypes.has(typeof value);
}
