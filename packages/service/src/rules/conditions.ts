import { hostOf, type Matchers, normalPath } from "@roundtrip/harness";
import { z } from "zod";
import { figure, prose, singleOrList, typedValue } from "../config/fields";
import { limits } from "../limits";

const Text = prose("A value", limits.matcherTextCharsMax);

const Scalar = typedValue(
  z
    .union([Text, z.number(), z.boolean()], "Give a text, a number, true or false.")
    .refine(
      (value) => typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER,
      "A number this long cannot be compared exactly. If the tool takes it as text, put it in quotes.",
    ),
);

const Bound = z.number("Give a number, such as 100 or 99.5, with no unit and no thousands separator.");

const Folder = Text.trim()
  .min(1, 'Name a folder, such as reports. The root is ".".')
  .refine((path) => !path.includes("*"), 'A folder has no wildcards. For a pattern, use "glob".')
  .transform(normalPath)
  .refine((path) => !/^\.\.(\/|$)/.test(path), "A folder cannot start with two dots.");

const Glob = Text.refine((glob) => !/\{.*,.*\}/.test(glob), {
  error: 'Braces have no meaning in a pattern. Give a list, as in ["*.pem", "*.key"].',
  abort: true,
}).refine(
  (glob) => glob.includes("*"),
  'A pattern needs a *. Use "equals" for one value, "under" for a folder, and **/NAME for a name in any folder.',
);

const Host = Text.trim().transform((pattern, context) => {
  const [, wildcard = "", name = ""] = /^(\*\.)?([^/@*\s]*)$/.exec(pattern) ?? [];
  const host = /:\d+$/.test(name) ? null : hostOf(name);
  if (host) return wildcard + host;
  context.addIssue("Give a host alone, such as example.com, or *.example.com for the hosts below it.");
  return z.NEVER;
});

function alternatives<Item extends z.ZodType>(
  item: Item,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  const size = `Give 1 to ${figure(limits.listItemsMax)} values.`;
  return singleOrList(z.array(item).min(1, size).max(limits.listItemsMax, size));
}

const operands = {
  scalar: Scalar.optional(),
  scalars: alternatives(Scalar).optional(),
  bound: Bound.optional(),
  folders: alternatives(Folder).optional(),
  globs: alternatives(Glob).optional(),
  hosts: alternatives(Host).optional(),
};

const shape = {
  ...{ equals: operands.scalar, notEquals: operands.scalar, oneOf: operands.scalars, notOneOf: operands.scalars },
  ...{ above: operands.bound, notAbove: operands.bound, below: operands.bound, notBelow: operands.bound },
  ...{ under: operands.folders, notUnder: operands.folders, glob: operands.globs, notGlob: operands.globs },
  ...{ host: operands.hosts, notHost: operands.hosts },
  present: z.boolean('"present" must be true or false.').optional(),
} satisfies Record<keyof Matchers, z.ZodType>;

// Strict, because a matcher that was dropped would leave a rule wider than its author meant.
const MatcherMap = z
  .strictObject(shape)
  .refine(
    (matchers) => Object.values(matchers).some((operand) => operand !== undefined),
    "Give the argument a matcher, as in { above: 100 }.",
  );

const Argument = prose("An argument's name", limits.matcherTextCharsMax).regex(
  /^[^.](?:.*[^.])?$/,
  "Name an argument, such as amount, or a nested one with dots, such as customer.country.",
);

const ConditionMap = z
  .record(Argument, MatcherMap, {
    error: (issue) => (issue.code === "invalid_key" ? issue.issues[0]?.message : undefined),
  })
  .refine(
    (conditions) => Object.keys(conditions).length <= limits.conditionsMax,
    `A rule can look at up to ${limits.conditionsMax} arguments.`,
  );

export const Conditions = z
  .preprocess((given: z.input<typeof ConditionMap>, context) => {
    // A record drops this key without a word, and the rule would be wider than its author meant.
    if (Object.hasOwn(Object(given), "__proto__")) context.addIssue("No argument can be named __proto__.");
    return given;
  }, ConditionMap)
  .default({});
