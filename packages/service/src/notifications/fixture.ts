import { calls, type MockConnector, says, startMockConnector } from "@roundtrip/testkit";
import { type MailServerOptions, type MockMailServer, startMailServer } from "@roundtrip/testkit/mail";
import { expect, onTestFinished } from "vitest";
import type { Caller } from "../platform/operation";
import { openWorld, type World } from "../runs/fixture";
import { announceApprovals } from "./announce";
import { deliverDue } from "./notifier";
import { type DeliveryReport, listDeliveries } from "./operations";

export const signingSecret = `whsec_${Buffer.from("a signing key that only tests use").toString("base64")}`;

export interface Office extends World {
  smtp: MockMailServer;
  receiver: MockConnector;
  /** In finance, as are `gil` and the owner. */
  fay: Caller;
  /** Has the owner's run ask to write a file, and returns the approval's id. Its worker is gone by then. */
  ask(step?: Parameters<World["mock"]["script"]>[0]): Promise<string>;
  /** Announces and delivers all that is due, as any process would. */
  tend(): Promise<void>;
  /** Moves approvals and deliveries into the past. */
  wait(interval: string): Promise<void>;
  /** Each mail as "recipient subject", sorted. */
  mailed(): string[];
  deliveries(): Promise<DeliveryReport[]>;
}

export async function mailServer(options?: MailServerOptions): Promise<MockMailServer> {
  const server = await startMailServer(options);
  onTestFinished(server.close);
  return server;
}

/** A world with mail and a webhook, in which writing a file needs the approval of `approvers`. */
export async function openOffice(approvers = ["finance"]): Promise<Office> {
  const world = await openWorld();
  const { service, apply, mock } = world;
  const [smtp, receiver] = await Promise.all([mailServer(), startMockConnector()]);
  onTestFinished(receiver.close);
  const fay = await world.newcomer("fay", { groups: ["finance"] });
  await apply(`
    users:
      - { email: owner@example.com, groups: [finance] }
      - { email: gil@example.com, groups: [finance] }
      - { email: gone@example.com, groups: [finance], active: false }
    rules: [{ name: writes, tool: write_file, effect: ask, approvers: [${approvers}] }]
    notifications:
      mail: { host: 127.0.0.1, port: ${smtp.port}, security: none, from: agents@example.com }
      webhook: { url: "${receiver.url}/hooks/", secret: "${signingSecret}" }`);

  return {
    ...{ ...world, smtp, receiver, fay },
    async ask(step = calls("write_file", { path: "plan.md", content: "Raise prices" })) {
      mock.script(step, says("Done."));
      const runId = await withoutNotices(world, () => world.send("Write down the takeover plan"));
      return (await service.db.approval.findFirstOrThrow({ where: { runId } })).id;
    },
    async tend() {
      await announceApprovals(service);
      for (const channel of ["mail", "webhook"] as const)
        await deliverDue(service, channel, new AbortController().signal);
    },
    async wait(interval) {
      await service.pool.query(
        "UPDATE approvals SET created_at = created_at - $1::interval, expires_at = expires_at - $1::interval",
        [interval],
      );
      await service.pool.query(
        "UPDATE deliveries SET due_at = due_at - $1::interval, claimed_until = claimed_until - $1::interval",
        [interval],
      );
    },
    mailed: () => smtp.mails.map(({ recipients, subject }) => `${recipients} ${subject}`).sort(),
    deliveries: async () => (await listDeliveries.call(world.other, {})).items,
  };
}

/** A worker sends notices too. Here it finds the channels off, so that the test decides when anything goes out. */
async function withoutNotices(world: World, send: () => Promise<string>): Promise<string> {
  const { db } = world.service;
  await db.channel.updateMany({ data: { enabled: false } });
  const worker = await world.startWorker();
  const runId = await send();
  expect(await world.settled(runId)).toMatchObject({ status: "waiting" });
  await worker.close(AbortSignal.abort());
  await db.approval.updateMany({ where: { runId }, data: { announced: null } });
  await db.channel.updateMany({ data: { enabled: true } });
  return runId;
}
