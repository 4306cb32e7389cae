import { createServer } from "node:net";
import { listenOnLoopback } from "@roundtrip/testkit/network";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../limits";
import { startSweeper } from "../runs/sweeper";
import { announceApprovals } from "./announce";
import { openOffice } from "./fixture";
import { listDeliveries, removeChannel, retryDelivery, saveMail } from "./operations";
import { claimNext, endAttempt, forgetOldDeliveries } from "./outbox";

const webhookOf = async (office) => (await office.deliveries()).find(({ channel }) => channel === "webhook");

test("however many processes tend the outbox at once, each notice goes out once", async () => {
  const office = await openOffice();
  await office.ask();
  for (const interval of ["0 hours", "4 hours"]) {
    await office.wait(interval);
    await Promise.all(Array.from({ length: 8 }, office.tend));
  }
  expect([office.smtp.mails.length, office.receiver.requests.length]).toEqual([4, 2]);
});

test("a failing webhook is retried ever later under one id, given up with its cause, and can be tried again", async () => {
  const office = await openOffice();
  const { receiver } = office;
  await office.ask();
  await office.service.db.approval.updateMany({ data: { remindedAt: new Date() } });
  receiver.respond(() => ({ status: 500 }));
  await office.tend();
  for (const [index, waitMs] of limits.deliveryWaitsMs.entries()) {
    const [{ attempts, status, nextAttemptAt }, now] = [await webhookOf(office), Date.now()];
    expect([attempts, status]).toEqual([index + 1, "pending"]);
    expect(Date.parse(nextAttemptAt) - now).toBeGreaterThan(waitMs - 10_000);
    await office.wait(`${waitMs} ms`);
    await office.tend();
  }
  const givenUp = await webhookOf(office);
  expect(givenUp).toMatchObject({ status: "failed", attempts: 8, problem: "The receiver answered 500." });

  receiver.respond(() => ({ status: 204 }));
  await retryDelivery.call(office.other, { deliveryId: givenUp.id });
  await office.tend();
  expect(await webhookOf(office)).toMatchObject({ status: "sent", problem: null });
  expect(receiver.requests).toHaveLength(9);
  expect(new Set(receiver.requests.map(({ headers, body }) => headers["webhook-id"] + body)).size).toBe(1);
  await expect(retryDelivery.call(office.other, { deliveryId: givenUp.id })).rejects.toMatchObject({
    code: "conflict",
  });
});

test.each([
  [{ status: 307, headers: { location: "/elsewhere" } }, "pending", /307\. Redirects are not followed/],
  [{ status: 410 }, "failed", /410/],
  ["drop", "pending", /closed the connection/],
])("the webhook's answer %j leaves it %s", async (answer, status, problem) => {
  const office = await openOffice();
  await office.ask();
  office.receiver.script(answer);
  await office.tend();
  expect(await webhookOf(office)).toMatchObject({ status, problem: expect.stringMatching(problem) });
  expect(office.receiver.requests).toHaveLength(1);
});

test("an unknown mailbox is given up at once, and a busy one is retried as soon as the settings change", async () => {
  const office = await openOffice();
  await office.ask();
  office.smtp.refuse(550, 451);
  await office.tend();
  const failed = await listDeliveries.call(office.other, { status: "failed" });
  expect(failed.items).toMatchObject([{ attempts: 1, problem: expect.stringContaining("550 Not for this mailbox") }]);

  await saveMail.call(office.other, {
    host: "127.0.0.1",
    port: office.smtp.port,
    security: "none",
    from: "b@example.com",
  });
  await office.tend();
  expect(office.smtp.mails).toHaveLength(1);
});

test("what a dead process had claimed goes out once its claim is over, and its late word changes nothing", async () => {
  const office = await openOffice();
  await office.ask();
  await announceApprovals(office.service);
  const [claimed] = await claimNext(office.service, "webhook");
  await office.tend();
  expect(office.receiver.requests).toEqual([]);

  await office.wait(`${limits.deliveryClaimMs} ms`);
  await office.tend();
  await endAttempt(office.service, claimed, { status: "pending", problem: "Late", waitMs: 0 });
  expect(await webhookOf(office)).toMatchObject({ status: "sent", attempts: 2 });
});

test("a mail server that hangs holds up neither the webhook, nor expiry, nor a shutdown", async () => {
  const office = await openOffice();
  let connections = 0;
  const silent = await listenOnLoopback(createServer(() => connections++));
  onTestFinished(silent.close);
  await saveMail.call(office.other, { host: "127.0.0.1", port: silent.port, security: "none", from: "a@example.com" });
  await office.ask();
  const sweeper = startSweeper(office.service);
  onTestFinished(sweeper.close);
  await expect.poll(() => connections).toBe(1);

  await office.service.db.approval.updateMany({ data: { expiresAt: new Date() } });
  await expect.poll(() => office.receiver.requests.at(-1)?.body).toContain("approval.expired");
  await sweeper.close();
  const tried = (await office.deliveries()).filter(({ channel, attempts }) => channel === "mail" && attempts > 0);
  expect(tried).toMatchObject([{ status: "pending", problem: "Roundtrip was shut down during the attempt." }]);
});

test("a removed channel sends nothing that was waiting, and the record pages and is kept for 30 days", async () => {
  const office = await openOffice();
  await office.ask();
  await announceApprovals(office.service);
  await removeChannel.call(office.other, { channel: "webhook" });
  await office.tend();
  expect(await webhookOf(office)).toMatchObject({ status: "skipped" });

  const first = await listDeliveries.call(office.other, { limit: 2 });
  const second = await listDeliveries.call(office.other, { limit: 2, cursor: first.nextCursor });
  expect([...first.items, ...second.items]).toEqual(await office.deliveries());

  await office.service.pool.query(
    "UPDATE deliveries SET created_at = now() - interval '31 days' WHERE channel = 'mail'",
  );
  await forgetOldDeliveries(office.service);
  expect(await office.deliveries()).toMatchObject([{ channel: "webhook" }]);
});
