import { limits } from "../limits";
import type { Service } from "../platform/service";
import { decide } from "./decide";
import { withRun } from "./lookup";

// A rule that has become a deny is left to the gate, which refuses the call whatever the answer.
const outdatedSql = `
  SELECT approval.id FROM approvals approval
  JOIN calls call ON call.run_id = approval.run_id AND call.id = approval.call_id
  LEFT JOIN rules rule ON rule.name = call.rule
  WHERE approval.status = 'pending' AND call.rule IS NOT NULL AND rule.version IS DISTINCT FROM call.rule_version
    AND (rule.name IS NULL OR rule.definition->>'effect' = 'allow'
      OR (rule.definition->>'effect' = 'ask' AND rule.definition->'approvers' <> to_jsonb(approval.approvers)))
  LIMIT ${limits.sweptRowsMax}`;

/** Sends calls through the gate again that wait for people whom their rule no longer names. */
export async function supersedeApprovals(service: Service): Promise<void> {
  const ids = (await service.pool.query<{ id: string }>(outdatedSql)).rows.map(({ id }) => id);
  if (ids.length === 0) return;
  for (const approval of await service.db.approval.findMany({ where: { id: { in: ids } }, include: withRun })) {
    await decide(service, approval, { decision: "supersede" }).catch((err: unknown) =>
      service.log.warn({ err, approvalId: approval.id }, "An approval could not be superseded"),
    );
  }
}
