import { z } from "zod";
import { type Actor, audit } from "../audit/record";
import { wholeNumber } from "../config/fields";
import type { Outcome } from "../config/transaction";
import { limits } from "../limits";
import { defaultOrganisation } from "../organisation/lookup";
import type { Db } from "../platform/service";

export const RetentionDays = wholeNumber("The number of days", limits.retentionDaysMax);

export const RetentionEntry = z.object({
  days: RetentionDays.optional().describe("How long a thread may be idle before it is erased. Left out, none is."),
});
export type RetentionEntry = z.output<typeof RetentionEntry>;

export async function currentRetention(db: Db): Promise<{ days: number | null }> {
  return { days: (await db.organisation.findFirst({ select: { retentionDays: true } }))?.retentionDays ?? null };
}

export async function storeRetention(tx: Db, actor: Actor, entry: RetentionEntry): Promise<Outcome> {
  const [before, after] = [await currentRetention(tx), { days: entry.days ?? null }];
  if (before.days === after.days) return "unchanged";
  const update = { retentionDays: after.days };
  await tx.organisation.upsert({ where: { id: 1 }, create: { ...defaultOrganisation, ...update }, update });
  await audit(tx, actor, { action: "retention.updated", subject: "retention", before, after });
  return "updated";
}
