import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import type { Outcome } from "../config/transaction";
import type { Db } from "../platform/service";
import { currentOrganisation, type Organisation } from "./lookup";

export async function storeOrganisation(tx: Db, actor: Actor, entry: Organisation): Promise<Outcome> {
  const before = await currentOrganisation(tx);
  const after = { timeZone: entry.timeZone, workingDays: [...new Set(entry.workingDays)].sort((a, b) => a - b) };
  if (isDeepStrictEqual(before, after)) return "unchanged";
  await tx.organisation.upsert({ where: { id: 1 }, create: after, update: after });
  await audit(tx, actor, { action: "organisation.updated", subject: "organisation", before, after });
  return "updated";
}
