import { isDeepStrictEqual } from "node:util";
import { type Actor, audit } from "../audit/record";
import { asSet } from "../config/fields";
import type { Outcome } from "../config/transaction";
import type { Prisma } from "../platform/generated/client";
import type { Db } from "../platform/service";
import type { RuleEntry } from "./schema";

/** Replaces the rule whole. Verdicts cite its version, so every change raises that. Call it inside `configure`. */
export async function storeRule(tx: Db, actor: Actor, entry: RuleEntry): Promise<Outcome> {
  const { name } = entry;
  const definition = storedForm(entry);
  const stored = await tx.rule.findUnique({ where: { name } });
  if (isDeepStrictEqual(stored?.definition, definition)) return "unchanged";

  const version = await addVersion(tx, name, definition);
  await tx.rule.upsert({ where: { name }, create: { name, version, definition }, update: { version, definition } });
  // They were answers to the rule as it was.
  await tx.rememberedAnswer.deleteMany({ where: { ruleName: name } });
  const outcome = stored ? "updated" : "created";
  const before = stored && versioned(stored);
  await audit(tx, actor, {
    action: `rule.${outcome}`,
    subject: name,
    before,
    after: versioned({ definition, version }),
  });
  return outcome;
}

/** False if there is no such rule. */
export async function deleteRule(tx: Db, actor: Actor, name: string): Promise<boolean> {
  const stored = await tx.rule.findUnique({ where: { name } });
  if (!stored) return false;
  await addVersion(tx, name, undefined);
  await tx.rule.delete({ where: { name } });
  await audit(tx, actor, { action: "rule.removed", subject: name, before: versioned(stored) });
  return true;
}

/** A name's versions go on counting after a removal, so that no two wordings share one. */
async function addVersion(tx: Db, name: string, definition: Prisma.InputJsonObject | undefined): Promise<number> {
  const { _max } = await tx.ruleVersion.aggregate({ where: { name }, _max: { version: true } });
  const version = (_max.version ?? 0) + 1;
  await tx.ruleVersion.create({ data: { name, version, definition } });
  return version;
}

function storedForm(entry: RuleEntry): Prisma.InputJsonObject {
  const { groups, users, except, agents, approvers, reason } = entry;
  const rule: RuleEntry = {
    ...entry,
    ...{ groups: asSet(groups), users: asSet(users), agents: asSet(agents), approvers: asSet(approvers) },
    except: { groups: asSet(except.groups), users: asSet(except.users) },
    reason: reason || undefined,
    onlyIfAllowed: entry.onlyIfAllowed || undefined,
  };
  // Without what is undefined, as it will be read back.
  return JSON.parse(JSON.stringify(rule));
}

function versioned({ definition, version }: { definition: unknown; version: number }): object {
  return { ...Object(definition), version };
}
