import { z } from "zod";
import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { ServiceError } from "../platform/errors";
import { ChannelKind, DeliveryStatus } from "../platform/generated/enums";
import { operation } from "../platform/operation";
import { type Page, PageInput, readCursor, toPage } from "../platform/paging";
import { deleteChannel, storeMail, storeWebhook } from "./channels";
import { attempt } from "./deliver";
import { type Notice, type NoticeEvent, type ReadDelivery, readDelivery } from "./notice";
import { MailEntry, MailSettings, WebhookEntry, WebhookSettings } from "./schema";
import { topicOf } from "./topics";

export interface Channels {
  mail: (MailSettings & { enabled: boolean }) | null;
  webhook: (WebhookSettings & { enabled: boolean }) | null;
  /** Where the links in notices lead. */
  publicUrl: string;
}

export interface DeliveryReport {
  id: string;
  channel: ChannelKind;
  recipient: string | null;
  event: NoticeEvent;
  /** The tool or the budget that it is about. */
  about: string | null;
  status: DeliveryStatus;
  attempts: number;
  problem: string | null;
  createdAt: string;
  nextAttemptAt: string | null;
}

const ChannelRef = z.object({ channel: z.enum(ChannelKind, "The channel must be mail or webhook.") });

export const getChannels = operation({
  access: "admin",
  input: z.void(),
  async run({ service }): Promise<Channels> {
    const rows = await service.db.channel.findMany();
    const [mail, webhook] = ["mail", "webhook"].map((kind) => rows.find((row) => row.kind === kind));
    return {
      mail: mail ? { enabled: mail.enabled, ...MailSettings.parse(mail.settings) } : null,
      webhook: webhook ? { enabled: webhook.enabled, ...WebhookSettings.parse(webhook.settings) } : null,
      publicUrl: service.settings.url,
    };
  },
});

export const saveMail = operation({
  access: "admin",
  input: MailEntry,
  run: ({ service, person }, entry) =>
    configure(service, (tx) => storeMail(tx, person, service.settings.secret, entry)),
});

export const saveWebhook = operation({
  access: "admin",
  input: WebhookEntry,
  run: ({ service, person }, entry) =>
    configure(service, (tx) => storeWebhook(tx, person, service.settings.secret, entry)),
});

export const removeChannel = operation({
  access: "admin",
  input: ChannelRef,
  async run({ service, person }, { channel }): Promise<void> {
    if (!(await configure(service, (tx) => deleteChannel(tx, person, channel)))) throw notSetUp();
  },
});

/** One attempt, made at once, and also while the channel is off. A mail goes to the caller and nobody else. */
export const testChannel = operation({
  access: "admin",
  input: ChannelRef,
  async run({ service, person }, { channel: kind }): Promise<DeliveryReport> {
    const { db } = service;
    const channel = await db.channel.findUnique({ where: { kind } });
    if (!channel) throw notSetUp();
    await audit(db, person, { action: "notifications.tested", subject: kind });

    const now = new Date();
    const notice: Notice = { at: now.toISOString() };
    const test = {
      ...{
        id: crypto.randomUUID(),
        channel: kind,
        recipient: kind === "mail" ? person.email : null,
        event: "test",
        notice,
      },
      ...{ attempts: 1, createdAt: now, dueAt: now, claimedUntil: null },
    };
    const failure = await attempt(service, channel, [readDelivery({ ...test, status: "pending", problem: null })]);
    const data = { ...test, status: failure ? "failed" : "sent", problem: failure?.message } as const;
    return report(readDelivery(await db.delivery.create({ data })));
  },
});

export const listDeliveries = operation({
  access: "admin",
  input: PageInput.extend({ status: z.enum(DeliveryStatus).optional() }),
  async run({ service }, { cursor, limit, status }): Promise<Page<DeliveryReport>> {
    const before = readCursor(cursor, z.object({ createdAt: z.iso.datetime(), id: z.guid() }));
    const older = before && [{ createdAt: { lt: before.createdAt } }, { ...before, id: { lt: before.id } }];
    const rows = await service.db.delivery.findMany({
      where: { status, OR: older ?? undefined },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      take: limit + 1,
    });
    return toPage(rows.map(readDelivery).map(report), limit, ({ createdAt, id }) => ({ createdAt, id }));
  },
});

/** Gives a delivery that was given up one more attempt, or the rest of its attempts if it had any left. */
export const retryDelivery = operation({
  access: "admin",
  input: z.object({ deliveryId: z.guid("There is no such delivery.") }),
  run: ({ service, person }, { deliveryId }): Promise<void> =>
    service.db.$transaction(async (tx) => {
      const where = { id: deliveryId, status: "failed" } as const;
      const [retried] = await tx.delivery.updateManyAndReturn({ where, data: { status: "pending" } });
      if (!retried) throw new ServiceError("conflict", "Only a delivery that was given up can be tried again.");
      const { channel, event, recipient } = retried;
      await audit(tx, person, { action: "notifications.retried", subject: channel, after: { event, recipient } });
    }),
});

function notSetUp(): ServiceError {
  return new ServiceError("not_found", "This channel is not set up. Save its settings first.");
}

function report(delivery: ReadDelivery): DeliveryReport {
  const { id, channel, recipient, event, status, attempts, problem, createdAt, dueAt } = delivery;
  return {
    ...{ id, channel, recipient, event, status, attempts, problem },
    about: topicOf(delivery)?.name ?? null,
    createdAt: createdAt.toISOString(),
    nextAttemptAt: status === "pending" ? dueAt.toISOString() : null,
  };
}
