import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "./errors";
import { type Operation, parseInput } from "./operation";

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
}

export const PageInput = z.object({
  cursor: z.string().max(limits.cursorCharsMax).nullish(),
  limit: pageLimit(limits.pageItemsMax, limits.pageItemsDefault),
});

export function pageLimit(max: number, fallback: number): z.ZodDefault<z.ZodNumber> {
  return z.number(`The limit must be a whole number from 1 to ${max}.`).int().min(1).max(max).default(fallback);
}

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.output<Item>>> {
  return z.object({ items: z.array(item), nextCursor: z.string().nullable() });
}

/** `rows` were read with `limit + 1`: the extra one only shows that there is another page. */
export function toPage<Row>(rows: Row[], limit: number, positionOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last ? cursorAt(positionOf(last)) : null };
}

export function cursorAt(position: unknown): string {
  return Buffer.from(JSON.stringify(position)).toString("base64url");
}

export function readCursor<Position>(cursor: string | null | undefined, schema: z.ZodType<Position>): Position | null {
  if (!cursor) return null;
  try {
    return schema.parse(JSON.parse(Buffer.from(cursor, "base64url").toString()));
  } catch {
    throw new ServiceError("invalid_input", "The cursor is not valid. Use the nextCursor of the page before.");
  }
}

/** For a list that is short enough to be read whole. Its cursor is a place in it. */
export function slicePage<Item>(all: readonly Item[], { cursor, limit }: z.output<typeof PageInput>): Page<Item> {
  const from = readCursor(cursor, z.int().nonnegative()) ?? 0;
  const to = from + limit;
  return { items: all.slice(from, to), nextCursor: to < all.length ? cursorAt(to) : null };
}

/** The same operation in pages, as every list of the HTTP API is. It returns a list, or an object with one as `items`. */
export function paged(
  whole: Operation<z.ZodType, unknown[] | { items: readonly unknown[] }>,
): Operation<z.ZodType, unknown> {
  const { access, input, output } = whole;
  const own = input instanceof z.ZodObject ? input : undefined;
  const item = output instanceof z.ZodArray ? (output.element as z.ZodType) : z.unknown();
  return {
    access,
    input: z.object({ ...own?.shape, ...PageInput.shape }),
    output: output instanceof z.ZodObject ? output.extend({ nextCursor: z.string().nullable() }) : pageOf(item),
    async call(caller, given) {
      const { cursor, limit, ...rest } = Object(given);
      const result = await whole.call(caller, own && rest);
      const page = parseInput(PageInput, { cursor, limit });
      return Array.isArray(result) ? slicePage(result, page) : { ...result, ...slicePage(result.items, page) };
    },
  };
}
