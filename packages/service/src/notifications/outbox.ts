import { limits } from "../limits";
import type { ChannelKind, Delivery } from "../platform/generated/client";
import type { Db, Service } from "../platform/service";
import { type Notice, type NoticeEvent, type ReadDelivery, readDelivery, type Topic } from "./notice";

/** Pass the transaction that makes the change, so that the notice is queued exactly if that is saved. */
export async function queueNotice(tx: Db, event: NoticeEvent, about: Omit<Notice, "at">, topic: Topic): Promise<void> {
  const channels = (await tx.channel.findMany({ where: { enabled: true } })).map(({ kind }) => kind);
  const audience = channels.includes("mail") && topic.audience;
  const people = audience ? await tx.user.findMany({ where: audience, select: { email: true } }) : [];
  const notice = { at: new Date().toISOString(), ...about };
  await tx.delivery.createMany({
    data: [
      ...people.map(({ email }) => ({ channel: "mail", recipient: email, event, notice }) as const),
      ...(channels.includes("webhook") ? [{ channel: "webhook", event, notice } as const] : []),
    ],
  });
}

const isFreeAndDue = "status = 'pending' AND due_at <= now() AND (claimed_until IS NULL OR claimed_until < now())";

/**
 * Takes the next message's deliveries for this process, or none. A mail takes all that is due for its recipient about
 * the same kind of event, so that a reply with thirty calls is one mail. If the process dies, its claim runs out.
 */
export async function claimNext({ pool }: Service, channel: ChannelKind): Promise<ReadDelivery[]> {
  const { rows } = await pool.query<Delivery>(
    `WITH first AS (
       SELECT id, recipient, event FROM deliveries WHERE channel = $1 AND ${isFreeAndDue}
       ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
     ), alike AS (
       SELECT other.id FROM deliveries other JOIN first USING (recipient, event) WHERE ${isFreeAndDue}
       ORDER BY due_at LIMIT ${limits.noticesPerMailMax} FOR UPDATE OF other SKIP LOCKED
     )
     UPDATE deliveries SET attempts = attempts + 1, claimed_until = now() + ${limits.deliveryClaimMs} * interval '1 ms'
     WHERE id IN (SELECT id FROM first UNION SELECT id FROM alike)
     RETURNING id, channel, recipient, event, notice, status, attempts, problem,
               due_at AS "dueAt", claimed_until AS "claimedUntil", created_at AS "createdAt"`,
    [channel],
  );
  return rows.map(readDelivery).sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
}

export type Ending =
  | { status: "sent" }
  | { status: "failed" | "skipped"; problem: string }
  | { status: "pending"; problem: string; waitMs: number };

/** Writes nothing if the claim has run out and passed to another process. */
export async function endAttempt({ pool }: Service, claimed: ReadDelivery, ending: Ending): Promise<void> {
  const { status, problem, waitMs } = { problem: null, waitMs: 0, ...ending };
  await pool.query(
    `UPDATE deliveries SET status = $3, problem = $4, due_at = now() + $5 * interval '1 ms', claimed_until = NULL
     WHERE id = $1 AND claimed_until IS NOT DISTINCT FROM $2`,
    [claimed.id, claimed.claimedUntil, status, problem, waitMs],
  );
}

export async function forgetOldDeliveries({ db }: Service): Promise<void> {
  const createdAt = { lt: new Date(Date.now() - limits.deliveryKeptMs) };
  await db.delivery.deleteMany({ where: { createdAt, status: { not: "pending" } } });
}
