import { z } from "zod";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { type Page, PageInput, readCursor, toPage } from "../platform/paging";
import type { Db } from "../platform/service";
import type { StoredRule } from "./lookup";
import { readScene, type Scene } from "./scene";
import { RuleEntry } from "./schema";
import { deleteRule, storeRule } from "./store";
import { ruleChecker } from "./warnings";

export interface ListedRule {
  /** As `saveRule` and the config file take it. */
  rule: RuleEntry;
  version: number;
  /** How many calls of the last 30 days got their verdict from it. */
  decided: number;
  warnings: string[];
}

export interface Overview {
  rules: ListedRule[];
  agents: string[];
  /** `isCallable` is false for files:read and files:write. */
  tools: { name: string; source: string; isCallable: boolean }[];
}

export interface RuleVersion {
  version: number;
  at: string;
  /** Null where the rule was removed. */
  rule: RuleEntry | null;
}

const RuleRef = z.object({ name: RuleEntry.shape.name });
const BaseVersion = z.number("Give the version that you last read.").int().min(1).optional();

async function listed(db: Db, scene: Scene, rules: readonly StoredRule[]): Promise<ListedRule[]> {
  const since = new Date(Date.now() - limits.decidedDays * 86_400_000);
  const counts = await db.call.groupBy({ by: ["rule"], where: { judgedAt: { gte: since } }, _count: true });
  const decided = new Map(counts.map(({ rule, _count }) => [rule, _count]));
  const check = ruleChecker(scene);
  return rules.map(({ version, ...rule }) => ({
    rule,
    version,
    decided: decided.get(rule.name) ?? 0,
    warnings: check(rule, "This rule").map(({ message }) => message),
  }));
}

export const listRules = operation({
  access: "admin",
  input: PageInput,
  async run({ service: { db } }, { cursor, limit }): Promise<Page<ListedRule>> {
    const after = readCursor(cursor, z.string()) ?? "";
    const scene = await readScene(db);
    const rest = scene.rules.filter(({ name }) => name > after).sort((a, b) => (a.name < b.name ? -1 : 1));
    const { items, nextCursor } = toPage(rest, limit, ({ name }) => name);
    return { items: await listed(db, scene, items), nextCursor };
  },
});

/** Every rule, and what a rule can name. */
export const rulesOverview = operation({
  access: "admin",
  input: z.void(),
  async run({ service: { db } }): Promise<Overview> {
    const scene = await readScene(db);
    return {
      rules: await listed(db, scene, scene.rules),
      agents: scene.agents.map(({ name }) => name),
      tools: scene.catalog.subjects.map(({ tool, source, inert }) => ({ name: tool, source, isCallable: !!inert })),
    };
  },
});

/** Without `baseVersion` it creates the rule. With it, it replaces that version and no other. */
export const saveRule = operation({
  access: "admin",
  input: RuleEntry.safeExtend({ baseVersion: BaseVersion }),
  namesFields: true,
  async run({ service, person }, { baseVersion, ...rule }): Promise<{ version: number; warnings: string[] }> {
    const where = { name: rule.name };
    const { version } = await configure(service, async (tx) => {
      const current = await tx.rule.findUnique({ where });
      if (current && baseVersion === undefined) {
        const fix = `Choose another name, or give baseVersion ${current.version} to replace it.`;
        throw new ServiceError("conflict", `There is already a rule named "${rule.name}". ${fix}`);
      }
      requireVersion(current, baseVersion);
      await storeRule(tx, person, rule);
      return tx.rule.findUniqueOrThrow({ where });
    });
    const remarks = ruleChecker(await readScene(service.db))(rule, "This rule");
    return { version, warnings: remarks.map(({ message }) => message) };
  },
});

/** Its versions stay, so that past verdicts can still be read. */
export const removeRule = operation({
  access: "admin",
  input: RuleRef.extend({ baseVersion: BaseVersion }),
  run: ({ service, person }, { name, baseVersion }): Promise<{ name: string }> =>
    configure(service, async (tx) => {
      const current = await tx.rule.findUnique({ where: { name } });
      if (!current) throw noSuchRule();
      requireVersion(current, baseVersion);
      await deleteRule(tx, person, name);
      return { name };
    }),
});

/** The latest first, also of a rule that was removed. */
export const listRuleVersions = operation({
  access: "admin",
  input: RuleRef,
  async run({ service }, { name }): Promise<RuleVersion[]> {
    const take = limits.ruleVersionsListedMax;
    const rows = await service.db.ruleVersion.findMany({ where: { name }, orderBy: { version: "desc" }, take });
    if (rows.length === 0) throw noSuchRule();
    return rows.map(({ version, createdAt, definition }) => ({
      version,
      at: createdAt.toISOString(),
      rule: definition === null ? null : RuleEntry.parse(definition),
    }));
  },
});

function requireVersion(current: { version: number } | null, baseVersion: number | undefined): void {
  if (baseVersion === undefined || baseVersion === current?.version) return;
  const deed = current ? `changed this rule meanwhile: it is now at version ${current.version}` : "removed this rule";
  throw new ServiceError("conflict", `Someone ${deed}. Look at what they did before you go on.`);
}

function noSuchRule(): ServiceError {
  return new ServiceError("not_found", "There is no rule of that name.");
}
