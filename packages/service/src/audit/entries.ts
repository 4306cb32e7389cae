import { z } from "zod";
import { limits } from "../limits";
import { Prisma } from "../platform/generated/client";
import { likeLiteral, storable } from "../platform/packing";
import type { Db } from "../platform/service";

const Text = z
  .string()
  .trim()
  .max(limits.auditFilterCharsMax, `A filter can have at most ${limits.auditFilterCharsMax} characters.`);

function moment(field: string): z.ZodType<string, string> {
  const message = `"${field}" must be a date or a time with its zone, such as 2026-03-01 or 2026-03-01T09:30:00Z.`;
  return z.union([z.iso.date(message), z.iso.datetime({ offset: true, error: message })], message);
}

export const AuditFilter = z.object({
  actor: Text.optional().describe("Part of an email address, or of words such as `command line`."),
  action: Text.optional().describe("An action, such as `rule.updated`, or a kind, such as `rule`."),
  subject: Text.optional().describe("Part of the subject."),
  from: moment("from").optional().describe("At or after this time. A date alone starts at midnight UTC."),
  to: moment("to").optional().describe("Before this time. A date alone includes that day, in UTC."),
});
export type AuditFilter = z.output<typeof AuditFilter>;

export const AuditEntry = z.object({
  id: z.int(),
  at: z.iso.datetime(),
  actor: z.string(),
  action: z.string(),
  subject: z.string(),
  before: z.unknown(),
  after: z.unknown(),
});
export type AuditEntry = z.infer<typeof AuditEntry>;

const dayMs = 86_400_000;

/**
 * The newest entries below the id `below`. One entry can hold a whole connector twice over, so large ones make the batch
 * shorter than `limit`.
 */
export async function readEntries(
  db: Db,
  filter: AuditFilter,
  { below, limit }: { below: number | null; limit: number },
): Promise<{ entries: AuditEntry[]; hasMore: boolean }> {
  const sizes = await db.$queryRaw<{ id: bigint; bytes: number }[]>`
    SELECT id, coalesce(octet_length(before::text), 0) + coalesce(octet_length(after::text), 0) AS bytes
    FROM (SELECT * FROM audit_entries WHERE ${conditionOf(filter, below)} ORDER BY id DESC LIMIT ${limit + 1}) newest
    ORDER BY id DESC`;
  const ids: bigint[] = [];
  let total = 0;
  for (const { id, bytes } of sizes.slice(0, limit)) {
    if (total >= limits.auditBatchBytes) break;
    ids.push(id);
    total += bytes;
  }
  const rows = await db.auditEntry.findMany({ where: { id: { in: ids } }, orderBy: { id: "desc" } });
  return {
    entries: rows.map((row) => ({ ...row, id: Number(row.id), at: row.at.toISOString() })),
    hasMore: sizes.length > ids.length,
  };
}

function conditionOf({ actor, action, subject, from, to }: AuditFilter, below: number | null): Prisma.Sql {
  const { sql } = Prisma;
  const end = to && new Date(Date.parse(to) + (to.includes("T") ? 0 : dayMs));
  const conditions = [
    below !== null && sql`id < ${below}`,
    actor && sql`actor ILIKE ${`%${likeLiteral(actor)}%`}`,
    action && sql`(action = ${storable(action)} OR action LIKE ${`${likeLiteral(action)}.%`})`,
    subject && sql`subject ILIKE ${`%${likeLiteral(subject)}%`}`,
    from && sql`at >= to_timestamp(${Date.parse(from) / 1000}::float8)`,
    end && sql`at < to_timestamp(${end.getTime() / 1000}::float8)`,
  ];
  return Prisma.join([sql`true`, ...conditions.filter((condition) => typeof condition === "object")], " AND ");
}
