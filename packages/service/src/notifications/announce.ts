import { isDemoTool } from "@roundtrip/demo/names";
import { limits } from "../limits";
import type { ApprovalStatus, ChannelKind } from "../platform/generated/client";
import type { Db, Service } from "../platform/service";
import { approvalTopic } from "./approval-topic";
import type { ApprovalFacts, Notice, NoticeEvent } from "./notice";

interface Unannounced extends Omit<ApprovalFacts, "expiresAt"> {
  expiresAt: Date;
  status: ApprovalStatus;
  announced: ApprovalStatus | null;
  remindedAt: Date | null;
  isOverdue: boolean;
}

interface Addressed {
  channel: ChannelKind;
  recipient: string | null;
  delay_ms: number;
}

/**
 * Queues a notice for each approval that is new, has waited long or has closed. It reads that from the approvals
 * themselves, so that neither a run nor a decision ever waits for it, and no crash can come between the two.
 */
export async function announceApprovals(service: Service): Promise<void> {
  const approvals = await findUnannounced(service);
  if (approvals.length === 0) return;
  const channels = (await service.db.channel.findMany({ where: { enabled: true } })).map(({ kind }) => kind);
  for (const approval of approvals) await announce(service, approval, isDemoTool(approval.tool) ? [] : channels);
}

async function findUnannounced({ pool }: Service): Promise<Unannounced[]> {
  const isOverdue = `(approval.status = 'pending' AND reminded_at IS NULL
    AND approval.created_at <= now() - ${limits.approvalReminderMs} * interval '1 ms')`;
  const { rows } = await pool.query<Unannounced>(
    `SELECT approval.id, run.id AS "runId", thread.id AS "threadId", call.tool, agent.name AS agent,
            person.email AS requester, approvers, expires_at AS "expiresAt", decider_name AS decider,
            approval.status, announced, reminded_at AS "remindedAt", ${isOverdue} AS "isOverdue"
     FROM approvals approval
       JOIN calls call ON (call.run_id, call.id) = (approval.run_id, approval.call_id)
       JOIN runs run ON run.id = approval.run_id
       JOIN users person ON person.id = run.person_id
       JOIN threads thread ON thread.id = run.thread_id
       JOIN agents agent ON agent.id = thread.agent_id
     WHERE announced IS NULL OR (announced = 'pending' AND (approval.status <> 'pending' OR ${isOverdue}))
     ORDER BY approval.created_at LIMIT ${limits.sweptRowsMax}`,
  );
  return rows;
}

async function announce({ db, pool }: Service, found: Unannounced, channels: ChannelKind[]): Promise<void> {
  const { status, announced, remindedAt, isOverdue, ...rest } = found;
  const approval = { ...rest, expiresAt: rest.expiresAt.toISOString() };
  const event = eventOf(found);
  const notice: Notice = { at: new Date().toISOString(), approval };
  const addressed: Addressed[] = [
    ...(channels.includes("mail") ? await mailsFor(db, event, approval) : []),
    ...(channels.includes("webhook") ? [{ channel: "webhook", recipient: null, delay_ms: 0 } as const] : []),
  ];
  // One statement, so that of all the processes that found this approval, only the one that marks it queues anything.
  // The column would round the time up, and a notice that is due a moment after its siblings would miss their mail.
  await pool.query(
    `WITH marked AS (
       UPDATE approvals SET announced = $2, reminded_at = CASE WHEN $3 THEN now() ELSE reminded_at END
       WHERE id = $1 AND announced IS NOT DISTINCT FROM $4 AND (reminded_at IS NULL) = $5
       RETURNING id
     )
     INSERT INTO deliveries (channel, recipient, event, notice, due_at)
     SELECT channel, recipient, $6, $7, date_trunc('milliseconds', now()) + delay_ms * interval '1 ms'
     FROM marked, json_to_recordset($8) AS addressed(channel channel_kind, recipient text, delay_ms int)`,
    [approval.id, status, isOverdue, announced, remindedAt === null, event, notice, JSON.stringify(addressed)],
  );
}

function eventOf({ status, announced }: Unannounced): NoticeEvent {
  if (status === "superseded") return "approval.withdrawn";
  if (status !== "pending") return `approval.${status}`;
  return announced ? "approval.reminded" : "approval.requested";
}

async function mailsFor(db: Db, event: NoticeEvent, approval: ApprovalFacts): Promise<Addressed[]> {
  const { audience } = approvalTopic(event, approval);
  const people = audience ? await db.user.findMany({ where: audience, select: { email: true } }) : [];
  // Someone who decides their own call is most likely looking at it.
  const isOwnAsk = event === "approval.requested" && approval.approvers.length === 0;
  return people.map(({ email }) => ({
    channel: "mail",
    recipient: email,
    delay_ms: isOwnAsk ? limits.ownAskMailDelayMs : 0,
  }));
}
