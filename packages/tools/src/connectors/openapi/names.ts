import { createHash } from "node:crypto";
import { limits } from "../../limits";

export interface Nameable {
  operationId: string;
  method: string;
  path: string;
}

/**
 * A tool's name for each operation. None depends on the document's order, because importing again replaces the tool of
 * the same name, and rules that were written for it then apply to what took its place.
 */
export function withToolNames<Item extends Nameable>(operations: Item[]): (Item & { name: string })[] {
  const wished = operations.map((operation) => ({ ...operation, name: wishedNameOf(operation) }));
  const counts = new Map<string, number>();
  for (const { name } of wished) counts.set(name, (counts.get(name) ?? 0) + 1);
  return wished.map((operation) => {
    const { name, method, path } = operation;
    if (counts.get(name) === 1 && name.length <= limits.openApi.nameCharsMax) return operation;
    const hash = createHash("sha256").update(`${method} ${path}`).digest("hex").slice(0, limits.openApi.nameHashChars);
    const start = name.slice(0, limits.openApi.nameCharsMax - limits.openApi.nameHashChars - 1).replace(/_$/, "");
    return { ...operation, name: `${start}_${hash}` };
  });
}

function wishedNameOf({ operationId, method, path }: Nameable): string {
  const own = snakeCase(operationId);
  return /[a-z]/.test(own) ? own : snakeCase(`${method} ${path.replaceAll("{", " by ")}`);
}

function snakeCase(text: string): string {
  const words = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, " ");
  return (words.toLowerCase().match(/[a-z\d]+/g) ?? []).join("_");
}

/** Hands out names that providers take, each once. One that is taken gets its place in front, as in `path_id`. */
export function parameterNamer(reserved: string[]): (key: string, place: string) => string {
  const taken = new Set(reserved);
  return (key, place) => {
    const plain = (key.match(/[\w.-]+/g) ?? [place]).join("_").slice(0, limits.openApi.parameterNameCharsMax);
    let name = taken.has(plain) ? `${place}_${plain}` : plain;
    for (let count = 2; taken.has(name); count += 1) name = `${place}_${plain}_${count}`;
    taken.add(name);
    return name;
  };
}
