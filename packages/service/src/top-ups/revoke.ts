import { amountInWords, Unit } from "@roundtrip/harness";
import { type Actor, audit } from "../audit/record";
import type { Prisma, TopUp } from "../platform/generated/client";
import type { Db } from "../platform/service";
import { holderOf } from "./gauges";

/** Takes back the top-ups that match and are in force, and returns how many. */
export async function revoke(tx: Db, actor: Actor, which: Prisma.TopUpWhereInput, now: number): Promise<number> {
  let revoked = 0;
  for (const topUp of await tx.topUp.findMany({ where: { ...which, expiresAt: { gt: new Date(now) } } })) {
    // Another admin may have been quicker.
    if ((await tx.topUp.deleteMany({ where: { id: topUp.id } })).count === 0) continue;
    await audit(tx, actor, { action: "top_up.revoked", subject: topUp.budgetName, before: await shown(tx, topUp) });
    revoked++;
  }
  return revoked;
}

/** As the audit log has it. */
export async function shown(db: Db, { id, account, amount, unit, expiresAt }: TopUp): Promise<object> {
  const words = amountInWords(Number(amount), Unit.parse(unit));
  return { topUpId: id, amount: words, for: (await holderOf(db, account)) ?? account, until: expiresAt.toISOString() };
}
