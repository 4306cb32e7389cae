// A thread, its forks and their subagents all work on the same task, so each must know what the others have done.
import type { Precedent } from "@roundtrip/harness";
import type { Thread } from "../platform/generated/client";
import type { Db } from "../platform/service";

type Kin = Pick<Thread, "id" | "parentId" | "lineageId">;

export function lineageOf({ id, lineageId }: Pick<Thread, "id" | "lineageId">): string {
  return lineageId ?? id;
}

/** As it stands now. A thread's `home` is itself, or for a subagent its parent. */
export async function actionsOfKin(db: Db, thread: Kin): Promise<Pick<Precedent, "acted" | "doubted">> {
  const [lineage, home] = [lineageOf(thread), thread.parentId ?? thread.id];
  const rows = await db.$queryRaw<{ tool: string; isAtHome: boolean }[]>`
    SELECT call.tool, coalesce(kin.parent_id, kin.id) = ${home}::uuid AS "isAtHome"
    FROM threads kin JOIN runs run ON run.thread_id = kin.id AND NOT run.is_inherited
      JOIN calls call ON call.run_id = run.id AND call.action <> 'not_started'
      LEFT JOIN calls delegation ON (delegation.run_id, delegation.id) = (run.parent_run_id, run.parent_call_id)
    WHERE ${lineage}::uuid IN (kin.id, kin.lineage_id) AND kin.id <> ${thread.id}::uuid
      AND (coalesce(kin.parent_id, kin.id) <> ${home}::uuid OR call.action = 'unknown' OR delegation.status = 'stopped')
    UNION SELECT tool, false FROM past_actions WHERE lineage_id = ${lineage}::uuid`;
  const toolsOf = (isAtHome: boolean): string[] =>
    rows.filter((row) => row.isAtHome === isAtHome).map(({ tool }) => tool);
  return { acted: toolsOf(false), doubted: toolsOf(true) };
}

/** Before threads are deleted. What they did stays known to the rest of their lineage, and goes with the last of it. */
export async function keepActionsOf(tx: Db, threadIds: string[]): Promise<void> {
  await tx.$executeRaw`
    INSERT INTO past_actions (lineage_id, tool)
    SELECT DISTINCT coalesce(thread.lineage_id, thread.id), call.tool
    FROM threads thread JOIN runs run ON run.thread_id = thread.id AND NOT run.is_inherited
      JOIN calls call ON call.run_id = run.id AND call.action <> 'not_started'
    WHERE thread.id = ANY(${threadIds}::uuid[]) ON CONFLICT DO NOTHING`;
  await tx.$executeRaw`
    DELETE FROM past_actions past
    WHERE lineage_id IN (SELECT coalesce(lineage_id, id) FROM threads WHERE id = ANY(${threadIds}::uuid[]))
      AND NOT EXISTS (SELECT FROM threads WHERE past.lineage_id IN (id, lineage_id) AND id <> ALL(${threadIds}::uuid[]))`;
}
