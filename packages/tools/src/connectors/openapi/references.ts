import { unescape as unescapePercent } from "node:querystring";
import { limits } from "../../limits";
import { isMap } from "../json-schema";
import { labelOf, mapOf, type Node, type Outcome, refused } from "./values";

/** What a `$ref` points to. Nothing is ever fetched: a document must not choose where the server connects. */
export function targetOf(root: Node, reference: string): Outcome<Node> {
  const shown = labelOf(reference);
  if (!reference.startsWith("#")) return refused(`${shown} is in another file, which is never fetched.`);
  const target = stepsOf(reference).reduce<unknown>(
    (node, step) => (node && typeof node === "object" && Object.hasOwn(node, step) ? Reflect.get(node, step) : null),
    root,
  );
  return isMap(target) && reference.startsWith("#/")
    ? { ok: true, value: target }
    : refused(`${shown} is not in the document.`);
}

/** A path, parameter, body or security scheme, wherever it is defined. What stands beside a `$ref` overrides it. */
export function resolve(root: Node, value: unknown): Outcome<Node> {
  let node = mapOf(value);
  for (let hops = 0; hops < limits.openApi.referenceHopsMax; hops += 1) {
    const { $ref, ...own } = node;
    if (typeof $ref !== "string") return { ok: true, value: node };
    const target = targetOf(root, $ref);
    if (!target.ok) return target;
    node = { ...target.value, ...own };
  }
  return refused(`${labelOf(node.$ref)} refers to itself without end.`);
}

function stepsOf(reference: string): string[] {
  // Unlike decodeURIComponent, this leaves a stray % as it is.
  const steps = reference
    .split("/")
    .slice(1)
    .map((step) => unescapePercent(step));
  return steps.map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}
