import { matchesGlob } from "./glob";
import { hostOf, normalPath, roughly, unescaped } from "./spelling";
import { agreed, every, not, some, type Truth } from "./truth";

export type Scalar = string | number | boolean;

/** A list holds alternatives. */
interface Operands {
  equals: Scalar;
  oneOf: readonly Scalar[];
  above: number;
  below: number;
  under: readonly string[];
  glob: readonly string[];
  /** In lower case and ASCII, as `hostOf` gives them. */
  host: readonly string[];
}

/** What one argument must be. Each matcher has a negation, such as `notUnder`. */
export type Matchers = Partial<Operands & { [Name in keyof Operands as `not${Capitalize<Name>}`]: Operands[Name] }>;
export type MatcherName = keyof Matchers;

/** By argument. Dots lead into nested ones, as in `customer.country`. */
export type Conditions = Readonly<Record<string, Matchers>>;

/** Stands for every path in a folder at once. */
export class AnyPathIn {
  constructor(readonly folder: string) {}
}

const tests: { [Name in keyof Operands]: (value: unknown, operand: Operands[Name]) => Truth } = {
  equals,
  oneOf: (value, options) => some(options, (option) => equals(value, option)),
  above: (value, bound) => (typeof value === "number" ? value > bound : null),
  below: (value, bound) => (typeof value === "number" ? value < bound : null),
  under: (value, folders) => some(folders, (folder) => under(value, folder)),
  glob: (value, globs) => some(globs, (glob) => compareText(value, glob, fitsGlob)),
  host(value, patterns) {
    const host = typeof value === "string" ? hostOf(value) : null;
    return host === null ? null : patterns.some((pattern) => matchesGlob(pattern, host));
  },
};

const negations = new Map(
  Object.keys(tests).map((name) => [`not${name.charAt(0).toUpperCase()}${name.slice(1)}`, name]),
);

export const matcherNames = [...Object.keys(tests), ...negations.keys()] as MatcherName[];

/** Whether the arguments meet all the conditions. */
export function meets(input: Record<string, unknown>, conditions: Conditions): Truth {
  return every(Object.entries(conditions), ([argument, matchers]) =>
    // A list meets a condition if all of its items do, and fails it if none does.
    agreed(valuesAt(input, argument), (value) => every(Object.entries(matchers), (matcher) => test(value, ...matcher))),
  );
}

function test(value: unknown, name: string, operand: unknown): Truth {
  const positive = negations.get(name) ?? name;
  if (!Object.hasOwn(tests, positive)) return null;
  const truth = tests[positive as keyof Operands](value, operand as never);
  return positive === name ? truth : not(truth);
}

/** Lists are looked through at every level. A key may hold dots itself. What is missing is there as undefined. */
function valuesAt(holder: unknown, argument: string): unknown[] {
  if (Array.isArray(holder))
    return holder.length > 0 ? holder.flatMap((item) => valuesAt(item, argument)) : [undefined];
  if (argument === "") return [holder];
  if (typeof holder !== "object" || holder === null) return [undefined];
  const values = Object.entries(holder)
    .filter(([key]) => argument === key || argument.startsWith(`${key}.`))
    .flatMap(([key, value]) => valuesAt(value, argument.slice(key.length + 1)));
  return values.length > 0 ? values : [undefined];
}

function equals(value: unknown, expected: Scalar): Truth {
  if (typeof value !== typeof expected) return null;
  return typeof expected === "string" ? compareText(value, expected, (a, b) => a === b) : value === expected;
}

/** Other systems may ignore letter case or resolve `..`. Where that would change the answer, there is none. */
function compareText(value: unknown, operand: string, compare: (value: string, operand: string) => boolean): Truth {
  if (typeof value !== "string") return null;
  const readings = [(text: string) => text, roughly, (text: string) => normalPath(roughly(text))];
  return agreed(readings, (read) => compare(read(value), read(operand)));
}

function fitsGlob(value: string, glob: string): boolean {
  // As people know it from other tools, `**` and a slash also stands for no folder at all.
  return matchesGlob(glob, value) || (glob.includes("**/") && matchesGlob(glob.replaceAll("**/", ""), value));
}

function under(value: unknown, folder: string): Truth {
  if (value instanceof AnyPathIn)
    return under(value.folder, folder) || (under(folder, value.folder) === false ? false : null);
  if (typeof value !== "string") return null;
  const readings = [(text: string) => text, (text: string) => roughly(unescaped(text))];
  const [path, parent] = [normalPath(value), normalPath(folder)];
  // Nothing says where a path ends up that climbs out of its root, or that starts from another root.
  if (/^\.\.(\/|$)/.test(path) || path.startsWith("/") !== parent.startsWith("/")) return null;
  return agreed(readings, (read) => isUnder(normalPath(read(path)), normalPath(read(parent))));
}

/** By whole segments: `reports-old/x` is not under `reports`. */
function isUnder(path: string, folder: string): boolean {
  return folder === "." || folder === "/" || path === folder || path.startsWith(`${folder}/`);
}
