import { hostOf, normalPath, resolved, roughly, unescaped } from "./spelling";

/** A text with the ways in which other systems may read it, each worked out once, however many rules look at it. */
export class Text {
  #readings?: string[];
  #places?: string[];
  #host?: string | null;

  constructor(private readonly written: string) {}

  /** As it is written, with letter case ignored, and with percent escapes and `..` resolved too. */
  get readings(): string[] {
    this.#readings ??= [this.written, roughly(this.written), resolved(roughly(unescaped(this.written)))];
    return this.#readings;
  }

  /** As a path: exactly, and with letter case and percent escapes ignored. */
  get places(): string[] {
    this.#places ??= [normalPath(this.written), normalPath(roughly(unescaped(normalPath(this.written))))];
    return this.#places;
  }

  get host(): string | null {
    if (this.#host === undefined) this.#host = hostOf(this.written);
    return this.#host;
  }
}

/** Stands for every path in a folder at once. */
export class AnyPathIn {
  readonly folder: Text;

  constructor(folder: string) {
    this.folder = new Text(folder);
  }
}

/** A call's arguments, as matchers see them. */
export class Arguments {
  readonly #found = new Map<string, unknown[]>();

  constructor(private readonly input: Record<string, unknown>) {}

  /** One value, or the items of a list. What is missing is there as undefined. */
  at(argument: string): unknown[] {
    let values = this.#found.get(argument);
    if (!values) {
      values = valuesAt(this.input, argument).map((value) => (typeof value === "string" ? new Text(value) : value));
      this.#found.set(argument, values);
    }
    return values;
  }
}

/** Lists are looked through at every level. A key may hold dots itself. */
export function valuesAt(holder: unknown, argument: string): unknown[] {
  if (Array.isArray(holder))
    return holder.length > 0 ? holder.flatMap((item) => valuesAt(item, argument)) : [undefined];
  if (argument === "") return [holder];
  if (typeof holder !== "object" || holder === null) return [undefined];
  const values: unknown[] = [];
  let isFound = false;
  const roughArgument = roughly(argument);
  for (const [key, value] of Object.entries(holder)) {
    const rest = restAfter(key, argument);
    // Some systems take `Amount` for `amount`, and others pass it over. So it counts, but not as the argument itself.
    const inner = rest ?? restAfter(roughly(key), roughArgument);
    if (inner !== null) for (const found of valuesAt(value, inner)) values.push(found);
    isFound ||= rest !== null;
  }
  return isFound ? values : [...values, undefined];
}

function restAfter(key: string, argument: string): string | null {
  const endsThere = argument.length === key.length || argument[key.length] === ".";
  return endsThere && argument.startsWith(key) ? argument.slice(key.length + 1) : null;
}
