import type { Unit } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";

/** Where a value is within an entry or a file, such as `["agents", 0, "model"]`. */
export type Path = readonly PropertyKey[];

/** A refusal that one field of an entry is to blame for, so that a config file's reader can name its line. */
export class FieldError extends ServiceError {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super("invalid_input", message);
  }

  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof ServiceError && "path" in value;
  }
}

export function figure(count: number): string {
  return count.toLocaleString("en-US");
}

/** Text of any number of lines that Postgres can store. `subject` starts the messages. */
export function prose(subject: string, charsMax: number): z.ZodString {
  return z
    .string()
    .max(charsMax, `${subject} can have at most ${figure(charsMax)} characters.`)
    .refine(
      (text) => text.isWellFormed() && !text.includes("\0"),
      `${subject} cannot hold a NUL character or half of a surrogate pair. Remove it.`,
    );
}

/** One visible line, in one Unicode spelling. */
export function name(subject: string): z.ZodString {
  const length = `${subject} needs 1 to ${limits.nameCharsMax} characters.`;
  return z
    .string()
    .trim()
    .normalize("NFC")
    .min(1, { error: length, abort: true })
    .max(limits.nameCharsMax, length)
    .regex(
      /^(?!\p{Default_Ignorable_Code_Point}+$)[^\p{Cc}\p{Cs}\p{Zl}\p{Zp}]*$/u,
      `${subject} must be one line of visible text, with no control characters.`,
    );
}

export function list<Item extends z.ZodType>(item: Item): z.ZodDefault<z.ZodArray<Item>> {
  return z
    .array(item)
    .max(limits.listItemsMax, `A list can have at most ${figure(limits.listItemsMax)} items.`)
    .default([]);
}

/** How a config file, in which every value is text until its schema is known, is to be read for a schema. */
export const fileReadings = z.registry<{ as: "typed" | "singleOrList" | Unit }>();

/** A value of any type, which in a file is YAML's: `5` is a number, and `"5"` a text. */
export function typedValue<Schema extends z.ZodType>(schema: Schema): Schema {
  fileReadings.add(schema, { as: "typed" });
  return schema;
}

/** A list whose only item may stand without brackets. */
export function singleOrList<Item extends z.ZodType>(
  items: z.ZodArray<Item>,
): z.ZodType<z.output<Item>[], z.input<Item> | z.input<Item>[]> {
  const schema = z.preprocess(
    (value: z.input<Item> | z.input<Item>[]) => (Array.isArray(value) ? value : [value]),
    items,
  );
  fileReadings.add(schema, { as: "singleOrList" });
  return schema;
}

export function wholeNumber(subject: string, max: number): z.ZodNumber {
  return z
    .number(`${subject} must be a whole number from 1 to ${figure(max)}.`)
    .int()
    .min(1)
    .max(max);
}

/** A cap in dollars, in whole micro-dollars. A file may spell it as people do: `$1,200`. */
export function dollars(subject: string, max: number): z.ZodNumber {
  return z
    .number(`${subject} must be a number of dollars from 0 to ${figure(max)}.`)
    .min(0, { abort: true })
    .max(max, { abort: true })
    .refine(
      // The margin lets the 0.30000000000000004 of a script through.
      (usd) => Math.abs(usd - Number(usd.toFixed(6))) <= usd * 1e-14,
      `${subject} can have at most six decimals: the smallest amount is 0.000001.`,
    )
    .register(fileReadings, { as: "usd" });
}

/** A cap in tokens. A file may spell it `5M`. */
export function tokenCount(subject: string, max: number): z.ZodNumber {
  return z
    .number(`${subject} must be a whole number from 0 to ${figure(max)}.`)
    .int()
    .min(0)
    .max(max)
    .register(fileReadings, { as: "tokens" });
}

export function flag(key: string): z.ZodDefault<z.ZodBoolean> {
  return z.boolean(`"${key}" must be true or false.`).default(false);
}

/** An http or https address. Unless it is `exact`, other paths will follow it, so it loses a slash at its end. */
export function address({
  example,
  secretsGo,
  exact = false,
}: {
  example: string;
  secretsGo: string;
  exact?: boolean;
}): z.ZodType<string, string> {
  return (
    z
      .string()
      .trim()
      .max(limits.urlCharsMax, `An address can have at most ${figure(limits.urlCharsMax)} characters.`)
      .refine((text) => /^https?:\/\/[^\s\p{C}]+$/iu.test(text) && URL.canParse(text), {
        error: `Give a whole http or https address, such as ${example}.`,
        abort: true,
      })
      .transform((text) => new URL(text))
      // Addresses are stored and shown in the clear, so they must hold nothing secret.
      .refine(
        (url) => !(url.username || url.password || url.search || url.hash),
        `The address cannot hold a user name, a password, a query or a fragment. ${secretsGo}`,
      )
      .transform((url) => url.origin + (exact ? url.pathname : url.pathname.replace(/\/+$/, "")))
  );
}

/** A check that refuses each item of a list whose key an earlier item has. */
export function noRepeats<Item>(keyOf: (item: Item) => string): (items: Item[], context: z.RefinementCtx) => void {
  return (items, context) => {
    const seen = new Set<string>();
    for (const [index, key] of items.map(keyOf).entries()) {
      if (seen.has(key)) {
        context.addIssue({ code: "custom", path: [index], message: `"${key}" is listed twice. Keep one entry.` });
      }
      seen.add(key);
    }
  };
}

/** The stored form of a list whose order means nothing, so that reordering it is no change. */
export function asSet(items: readonly string[]): string[] {
  return [...new Set(items)].sort();
}

/** In lower case, so that a rule against "Contractors" cannot miss the people in "contractors". */
export const GroupName = name("A group's name").toLowerCase();
export const Groups = list(GroupName);

export const ToolPattern = z
  .string(`A tool is named without spaces, in at most ${limits.toolPatternCharsMax} characters: read_file, or read_*.`)
  .trim()
  .max(limits.toolPatternCharsMax)
  .regex(/^[^\s\p{C}]+$/u);
