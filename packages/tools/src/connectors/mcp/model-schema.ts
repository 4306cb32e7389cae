import { limits } from "../../limits";
import { isMap, type JsonSchema, parametersOf, requiredOf } from "../json-schema";
import { mapSubschemas } from "./standard-schema";

/** What a model is shown of a tool's input. It accepts whatever the server's own schema does, and maybe more. */
export interface ModelSchema {
  schema: JsonSchema;
  /** The real names of the parameters that had to be renamed, by their new ones. */
  realNames: ReadonlyMap<string, string>;
}

/** Adapts a schema in standard form to what every provider takes: one plain object, with no references. */
export function modelSchema(standard: JsonSchema): ModelSchema {
  const { properties, required, ...root } = asOneObject(withoutReferences(standard));
  const names = safeNames(Object.keys(parametersOf({ properties })));
  const shownOf = (name: string): string => names.get(name) ?? name;
  const needed = requiredOf({ required }).map(shownOf);
  const parameters = Object.entries(parametersOf({ properties })).map(([name, inner]) => [shownOf(name), inner]);
  return {
    schema: {
      ...root,
      type: "object",
      properties: Object.fromEntries(parameters),
      ...(needed.length > 0 && { required: needed }),
    },
    realNames: new Map([...names].map(([real, shown]) => [shown, real])),
  };
}

function withoutReferences(root: JsonSchema): JsonSchema {
  let expansions = 0;
  function expand(node: JsonSchema, within: readonly string[]): JsonSchema {
    // Conditions go, and oneOf becomes anyOf: around a part that is left open, each would refuse what is valid.
    const { $ref, $defs: _d, definitions: _o, not: _n, if: _i, then: _t, else: _e, oneOf, ...own } = node;
    const schema = mapSubschemas(oneOf ? { anyOf: oneOf, ...own } : own, (inner) => expand(inner, within));
    if ([schema.type].flat().includes("array")) schema.items ??= {};
    if (typeof $ref !== "string") return schema;
    const target = resolve(root, $ref);
    expansions += 1;
    if (!target || expansions > limits.mcpSchemaReferencesMax) return schema;
    if (within.includes($ref)) return { description: "The same shape as the value that holds it.", ...schema };
    return { ...expand(target, [...within, $ref]), ...schema };
  }
  return expand(root, ["#"]);
}

function resolve(root: JsonSchema, reference: string): JsonSchema | undefined {
  if (!/^#(\/|$)/.test(reference)) return undefined;
  const steps = decodeURIComponent(reference).split("/").slice(1);
  const found = steps.reduce<unknown>(
    (node, step) => Object(node)[step.replaceAll("~1", "/").replaceAll("~0", "~")],
    root,
  );
  return isMap(found) ? found : undefined;
}

/** Merges the branches at a schema's top into it. Which parameters go together is then said in words. */
function asOneObject({ allOf, anyOf, ...own }: JsonSchema): JsonSchema {
  const branchesOf = (list: unknown): JsonSchema[] => (Array.isArray(list) ? list.filter(isMap).map(asOneObject) : []);
  const [all, any] = [[own, ...branchesOf(allOf)], branchesOf(anyOf).filter(({ type }) => type !== "null")];
  if (all.length + any.length === 1) return own;

  const properties: JsonSchema = Object.assign({}, ...all.map(parametersOf));
  for (const name of new Set(any.flatMap((branch) => Object.keys(parametersOf(branch))))) {
    const shapes = any.flatMap((branch) => parametersOf(branch)[name] ?? []);
    const distinct = [...new Map(shapes.map((shape) => [JSON.stringify(shape), shape])).values()];
    properties[name] ??= distinct.length === 1 ? distinct[0] : { anyOf: distinct };
  }
  const everywhere = requiredOf(any[0] ?? {}).filter((name) => any.every((each) => requiredOf(each).includes(name)));
  const forms = [...new Set(any.map((branch) => requiredOf(branch).join(" and ")))];
  const advice = forms.length > 1 && forms.every(Boolean) ? `Give ${forms.join(", or ")}.` : "";
  const description = [own.description, advice].filter(Boolean).join(" ");
  return {
    ...(description && { description }),
    properties,
    required: [...new Set([...all.flatMap(requiredOf), ...everywhere])],
  };
}

/** New names for those that providers refuse, such as `$filter`. */
function safeNames(names: readonly string[]): Map<string, string> {
  const taken = new Set(names);
  const renamed = new Map<string, string>();
  for (const name of names.filter((candidate) => !/^[\w.-]{1,64}$/.test(candidate))) {
    const stem = name.replace(/[^\w.-]+/g, "_").slice(0, 60) || "_";
    let safe = stem;
    for (let number = 2; taken.has(safe); number += 1) safe = `${stem}${number}`;
    taken.add(safe);
    renamed.set(name, safe);
  }
  return renamed;
}
