import { FileRules, type Rule } from "@roundtrip/harness";
import { isMountPath, isSavedResult } from "@roundtrip/tools";
import type pg from "pg";
import { splitMounted } from "../folders/address";
import { batched } from "../platform/batching";
import type { Service } from "../platform/service";
import { type Audience, allRules, policyOf, type StoredRule } from "./lookup";

interface Standing extends Audience {
  revision: number;
  remembered: { id: string; rule: string; version: number; tool: string; approved: boolean }[];
}

const revisionSql = "(SELECT coalesce(max(id), 0) FROM rule_versions)";

// A thread's own answer comes before one for all threads, and a later one before an earlier.
const standingsSql = `
  SELECT n::int, email, users.groups, ${revisionSql} AS revision, (
    SELECT coalesce(json_agg(
      json_build_object('id', id, 'rule', rule_name, 'version', rule_version, 'tool', tool, 'approved', approved)
      ORDER BY thread_id NULLS LAST, id DESC), '[]')
    FROM remembered_answers WHERE person_id = asked.person AND (thread_id IS NULL OR thread_id = asked.thread)
  ) AS remembered
  FROM unnest($1::uuid[], $2::uuid[]) WITH ORDINALITY AS asked (person, thread, n)
    JOIN users ON users.id = asked.person JOIN threads ON threads.id = asked.thread JOIN agents ON agents.id = threads.agent_id
  WHERE deactivated_at IS NULL AND agents.removed_at IS NULL AND (agents.groups = '{}' OR agents.groups && users.groups)`;

interface Acting {
  personId: string;
  threadId: string;
  agent: string;
}

const readStanding = batched(async (pool: pg.Pool, runs: Acting[]) => {
  const values = [runs.map(({ personId }) => personId), runs.map(({ threadId }) => threadId)];
  const { rows } = await pool.query<Standing & { n: number }>({ name: "policies", text: standingsSql, values });
  return runs.map((_, index) => rows.find(({ n }) => n === index + 1));
});

/**
 * The policy that the gate applies to a run, as it stands now. There is none, so that every call is denied, once its
 * person has been deactivated or the agent is no longer open to them.
 */
export async function currentPolicy(service: Service, run: Acting): Promise<Rule[]> {
  const standing = await readStanding(service.stepPool, run);
  if (!standing) return [];
  return policyOf(standing, await rulesAt(service, standing.revision), run.agent).map((rule) => {
    const remembered = standing.remembered.filter(
      (answer) => answer.rule === rule.name && answer.version === rule.version,
    );
    return remembered.length > 0 ? { ...rule, remembered } : rule;
  });
}

const sightSql = `
  SELECT ${revisionSql} AS revision, array(
    SELECT address FROM folders
    WHERE owner_id = (SELECT id FROM users WHERE email = $1) OR group_name = ANY($2::text[])) AS folders`;

/**
 * Which of a workspace's files a person may see and open. An ask holds back only their agents. Outside any thread
 * there is no `agent`, and only the rules for all agents apply.
 */
export async function mayRead(
  service: Service,
  person: Audience,
  agent: string | null,
): Promise<(path: string) => boolean> {
  const { rows } = await service.pool.query<{ revision: number; folders: string[] }>(sightSql, [
    person.email,
    person.groups,
  ]);
  const open = new Set(rows[0]?.folders);
  const isClosed = (path: string): boolean => isMountPath(path) && !open.has(splitMounted(path).address);
  const rules = policyOf(person, await rulesAt(service, rows[0]?.revision ?? 0), agent ?? "");
  if (rules.some(({ isUnreadable }) => isUnreadable)) return () => false;
  const fileRules = new FileRules(rules);
  return (path) => isSavedResult(path) || (!isClosed(path) && fileRules.reading(path) !== "deny");
}

const lastRead = new WeakMap<Service, { revision: number; rules: StoredRule[] }>();

/** Rules are judged before every call and seldom change. They are read after their revision, so are never older. */
async function rulesAt(service: Service, revision: number): Promise<StoredRule[]> {
  const known = lastRead.get(service);
  if (known?.revision === revision) return known.rules;
  const rules = await allRules(service.db);
  lastRead.set(service, { revision, rules });
  return rules;
}
