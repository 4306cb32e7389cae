import { z } from "zod";
import { limits } from "../limits";
import { ServiceError } from "./errors";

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
