import { isDeepStrictEqual } from "node:util";
import { asSet } from "../config/fields";
import type { Outcome } from "../config/transaction";
import type { Db } from "../platform/service";
import type { RuleEntry } from "./schema";

/** Replaces the rule whole. Verdicts cite its version, so every change raises that. */
export async function storeRule(tx: Db, entry: RuleEntry): Promise<Outcome> {
  const rule = { ...entry, reason: entry.reason || null, groups: asSet(entry.groups), users: asSet(entry.users) };
  const where = { name: rule.name };
  const stored = await tx.rule.findUnique({ where, omit: { version: true } });
  if (isDeepStrictEqual(stored, rule)) return "unchanged";
  await tx.rule.upsert({ where, create: { ...rule, version: 1 }, update: { ...rule, version: { increment: 1 } } });
  return stored ? "updated" : "created";
}
