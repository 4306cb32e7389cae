import { matchesGlob } from "./glob";
import { roughly } from "./spelling";
import { agreed, allOf, anyOf, not, type Test, type Truth } from "./truth";
import { AnyPathIn, Arguments, Text } from "./values";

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
export type Matchers = Partial<Operands & { [Name in keyof Operands as `not${Capitalize<Name>}`]: Operands[Name] }> & {
  /** Unlike the others, it can be evaluated for an argument that was left out. */
  present?: boolean;
};
export type MatcherName = keyof Matchers;

/** By argument. Dots lead into nested ones, as in `customer.country`. */
export type Conditions = Readonly<Record<string, Matchers>>;

const testFor: { [Name in keyof Operands]: (operand: Operands[Name]) => Test<unknown> } = {
  equals,
  oneOf: (options) => anyOf(options.map(equals)),
  above: (bound) => (value) => (typeof value === "number" ? value > bound : null),
  below: (bound) => (value) => (typeof value === "number" ? value < bound : null),
  under: (folders) => anyOf(folders.map(under)),
  glob: (globs) => anyOf(globs.map((glob) => comparing(glob, fitsGlob))),
  host: (patterns) => (value) => {
    const host = value instanceof Text ? value.host : null;
    return host === null ? null : patterns.some((pattern) => matchesGlob(pattern, host));
  },
};

const negations = new Map(
  Object.keys(testFor).map((name) => [`not${name.charAt(0).toUpperCase()}${name.slice(1)}`, name]),
);

export const matcherNames = [...Object.keys(testFor), ...negations.keys(), "present"] as MatcherName[];

/** Whether the arguments meet all the conditions. */
export function meets(input: Record<string, unknown>, conditions: Conditions): Truth {
  const test = compile(conditions);
  return test ? test(new Arguments(input)) : true;
}

const compiled = new WeakMap<Conditions, Test<Arguments> | null>();

/** Null for no conditions at all. They are compiled once, so they must not be changed afterwards. */
export function compile(conditions: Conditions): Test<Arguments> | null {
  const known = compiled.get(conditions);
  if (known !== undefined) return known;
  const tests = Object.entries(conditions).map(([argument, matchers]): Test<Arguments> => {
    const test = allOf(Object.entries(matchers).map((matcher) => testOf(...matcher)));
    // A list meets a condition if all of its items do, and fails it if none does.
    return (given) => agreed(given.at(argument), test);
  });
  const test = tests.length > 0 ? allOf(tests) : null;
  compiled.set(conditions, test);
  return test;
}

function testOf(name: string, operand: unknown): Test<unknown> {
  if (name === "present") return (value) => (value === null ? null : (value !== undefined) === operand);
  const positive = negations.get(name) ?? name;
  if (!Object.hasOwn(testFor, positive)) return () => null;
  const test = testFor[positive as keyof Operands](operand as never);
  return positive === name ? test : (value) => not(test(value));
}

function equals(expected: Scalar): Test<unknown> {
  if (typeof expected === "string") return comparing(expected, Object.is);
  return (value) => (typeof value === typeof expected ? value === expected : null);
}

/** Other systems may ignore letter case or resolve `..`. Where that would change the answer, there is none. */
function comparing(operand: string, compare: (value: string, operand: string) => boolean): Test<unknown> {
  // A pattern may be looking for `..` itself.
  const readings = operand.includes("..") ? [operand, roughly(operand), roughly(operand)] : new Text(operand).readings;
  return (value) => (value instanceof Text ? inEveryReading(value.readings, readings, compare) : null);
}

function inEveryReading(values: string[], operands: string[], compare: (a: string, b: string) => Truth): Truth {
  const first = compare(values[0] ?? "", operands[0] ?? "");
  for (let index = 1; index < values.length; index += 1) {
    // Most texts read the same in every way, and need no second look.
    if (values[index] === values[0] && operands[index] === operands[0]) continue;
    if (compare(values[index] ?? "", operands[index] ?? "") !== first) return null;
  }
  return first;
}

function fitsGlob(value: string, glob: string): boolean {
  // As people know it from other tools, `**` and a slash also stands for no folder at all.
  return matchesGlob(glob, value) || (glob.includes("**/") && matchesGlob(glob.replaceAll("**/", ""), value));
}

function under(folder: string): Test<unknown> {
  const { places } = new Text(folder);
  return (value) => {
    if (value instanceof Text) return inEveryReading(value.places, places, isUnder);
    return value instanceof AnyPathIn ? inEveryReading(value.folder.places, places, isAllUnder) : null;
  };
}

/** By whole segments: `reports-old/x` is not under `reports`. */
function isUnder(path: string, folder: string): Truth {
  // Nothing says where a path ends up that climbs out of its root, or that starts from another root.
  if (path === ".." || path.startsWith("../") || (path[0] === "/") !== (folder[0] === "/")) return null;
  if (folder === "." || folder === "/") return true;
  return (path.length === folder.length || path[folder.length] === "/") && path.startsWith(folder);
}

function isAllUnder(inner: string, folder: string): Truth {
  return isUnder(inner, folder) || (isUnder(folder, inner) === false ? false : null);
}
