/** One field of an audit entry, on either side of the change. A side that lacks it is undefined. */
export interface FieldChange {
  /** Such as `limits › usd`. */
  field: string;
  before: string | undefined;
  after: string | undefined;
}

/** Every field of either state, nested ones taken apart, in the order in which they were written. */
export function compare(before: unknown, after: unknown): FieldChange[] {
  const [was, is] = [new Map(leavesOf(before ?? {}, [])), new Map(leavesOf(after ?? {}, []))];
  return [...new Set([...is.keys(), ...was.keys()])].map((field) => ({
    field,
    before: was.get(field),
    after: is.get(field),
  }));
}

export function differs({ before, after }: FieldChange): boolean {
  return before !== after;
}

function leavesOf(value: unknown, path: string[]): [field: string, text: string][] {
  if (value === null || value === "") return [];
  const field = path.join(" › ");
  if (!isNested(value)) return [[field, String(value)]];
  if (!Array.isArray(value)) return Object.entries(value).flatMap(([key, item]) => leavesOf(item, [...path, key]));
  if (value.some(isNested)) return value.flatMap((item, index) => leavesOf(item, [...path, `${index + 1}`]));
  return value.length > 0 ? [[field, value.map(listed).join(", ")]] : [];
}

/** Quoted where it could pass for two items. */
function listed(item: unknown): string {
  return typeof item === "string" && !item.includes(",") ? item : JSON.stringify(item);
}

function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}
