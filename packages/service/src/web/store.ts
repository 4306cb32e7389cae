import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { asSet } from "../config/fields";
import type { Outcome } from "../config/transaction";
import type { Db } from "../platform/service";
import type { WebEntry } from "./schema";

export interface WebAccess {
  privateHosts: string[];
  searchUrl: string | null;
}

export async function currentWebAccess(db: Db): Promise<WebAccess> {
  const stored = await db.webAccess.findUnique({ where: { id: 1 } });
  return { privateHosts: stored?.privateHosts ?? [], searchUrl: stored?.searchUrl ?? null };
}

export async function storeWebAccess(tx: Db, actor: Actor, entry: WebEntry): Promise<Outcome> {
  const before = await currentWebAccess(tx);
  const after = { privateHosts: asSet(entry.privateHosts), searchUrl: entry.searchUrl ?? null };
  if (isDeepStrictEqual(before, after)) return "unchanged";
  await tx.webAccess.upsert({ where: { id: 1 }, create: after, update: after });
  await audit(tx, actor, { action: "web.updated", subject: "web access", before, after });
  return "updated";
}
