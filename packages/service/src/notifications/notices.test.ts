import { call, calls, replies, says } from "@roundtrip/testkit";
import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import { expireApprovals } from "../approvals/expiry";
import { decideApproval } from "../approvals/operations";
import { stopRun } from "../runs/operations";
import { deleteThread } from "../threads/operations";
import { openOffice, signingSecret } from "./fixture";
import { writeMail } from "./mail-text";

const toFinance = (subject) => ["fay", "gil"].map((name) => `${name}@example.com [Roundtrip] ${subject}`);
const verified = ({ body, headers }) => new Webhook(signingSecret).verify(body, headers);
const hooked = ({ receiver }) => receiver.requests.map((request) => verified(request).type);

test("a running worker mails the active approvers but not the requester, who is then told the decision", async () => {
  const office = await openOffice();
  await office.startWorker();
  office.mock.script(calls("write_file", { path: "plan.md", content: "" }), says("Done."));
  await office.send("Write it");
  await expect.poll(office.mailed).toEqual(toFinance("Approval needed: write_file"));

  const [, approvalId] = /^http:\/\/127\.0\.0\.1:3000\/approvals\?approval=(\S+)$/m.exec(office.smtp.mails[0].text);
  await decideApproval.call(office.fay, { approvalId, decision: "approve" });
  await expect.poll(() => office.mailed().slice(2)).toEqual(["owner@example.com [Roundtrip] Approved: write_file"]);
  expect(office.smtp.mails[2].text).toContain("Decided by: fay@example.com");
  await expect.poll(() => hooked(office).at(-1)).toBe("approval.approved");
});

test("no notice holds anything that was written in the thread", async () => {
  const office = await openOffice();
  const approvalId = await office.ask();
  await office.tend();
  await decideApproval.call(office.fay, { approvalId, decision: "deny", note: "Not before the merger" });
  await office.tend();
  expect(office.mailed()).toContain("owner@example.com [Roundtrip] Denied: write_file");
  expect(hooked(office)).toEqual(["approval.requested", "approval.denied"]);
  expect(JSON.stringify([office.smtp.mails, office.receiver.requests])).not.toMatch(/plan|Raise|takeover|merger/);
  expect(office.smtp.mails.map(({ html }) => html)).toEqual([false, false, false]);
});

test("the webhook verifies with the standard's own library, at the very address that was given", async () => {
  const office = await openOffice();
  const id = await office.ask();
  await office.tend();
  const [request] = office.receiver.requests;
  expect(request).toMatchObject({ method: "POST", url: "/hooks/" });
  expect(verified(request)).toEqual({
    type: "approval.requested",
    timestamp: expect.stringMatching(/Z$/),
    data: {
      ...{ id, runId: expect.any(String), threadId: office.threadId, tool: "write_file", agent: "helper" },
      ...{ requester: "owner@example.com", approvers: ["finance"], decider: null, expiresAt: expect.any(String) },
      url: `http://127.0.0.1:3000/approvals?approval=${id}`,
    },
  });
  expect(() => verified({ ...request, body: request.body.replace("helper", "hacker") })).toThrow(/signature/i);
});

test("approvers are reminded once, after four hours, and the requester is told of the expiry", async () => {
  const office = await openOffice();
  await office.ask();
  await office.tend();
  office.smtp.mails.length = 0;
  await office.wait("3 hours 50 minutes");
  await office.tend();
  expect(office.mailed()).toEqual([]);

  for (const interval of ["10 minutes", "1 day"]) {
    await office.wait(interval);
    await office.tend();
    expect(office.mailed()).toEqual(toFinance("Still waiting: write_file"));
  }
  await office.wait("2 days");
  await expireApprovals(office.service);
  await office.tend();
  expect(office.mailed().slice(2)).toEqual(["owner@example.com [Roundtrip] Expired: write_file"]);
  expect(hooked(office)).toEqual(["approval.requested", "approval.reminded", "approval.expired"]);
});

test("an approval is marked as reminded also where no channel is set up", async () => {
  const office = await openOffice();
  await office.ask();
  await office.service.db.channel.deleteMany();
  await office.tend();
  await office.wait("4 hours");
  await office.tend();
  expect(await office.service.db.approval.findFirst()).toMatchObject({ remindedAt: expect.any(Date) });
  expect(await office.deliveries()).toEqual([]);
});

test.each([
  ["is mailed after two minutes", false, ["owner@example.com [Roundtrip] Approval needed: write_file"]],
  ["is not mailed if they answer at once", true, []],
])("someone who decides their own call %s", async (_name, answers, mails) => {
  const office = await openOffice([]);
  const approvalId = await office.ask();
  await office.tend();
  expect(office.mailed()).toEqual([]);
  if (answers) await decideApproval.call(office.owner, { approvalId, decision: "approve" });
  await office.wait("2 minutes");
  await office.tend();
  expect(office.mailed()).toEqual(mails);
});

test("the asks of one reply come as one mail, with a link for each", async () => {
  const office = await openOffice();
  const write = (path) => call("write_file", { path, content: "" });
  await office.ask(replies(["a", "b", "c"].map(write)));
  await office.tend();
  expect(office.mailed()).toEqual(toFinance("Approval needed: 3 calls"));
  expect(new Set(office.smtp.mails[0].text.match(/approval=\S+/g)).size).toBe(3);
  expect(office.receiver.requests).toHaveLength(3);
});

test.each([
  ["decided", (office, approvalId) => decideApproval.call(office.fay, { approvalId, decision: "deny" })],
  ["stopped", async ({ owner, service }) => stopRun.call(owner, { runId: (await service.db.run.findFirst()).id })],
  ["deleted", ({ owner, threadId }) => deleteThread.call(owner, { threadId })],
  ["past its time", (office) => office.wait("3 days")],
])("an ask that is %s before its retry is not sent", async (_name, close) => {
  const office = await openOffice();
  const approvalId = await office.ask();
  office.smtp.refuse(451, 451);
  office.receiver.script({ status: 503 });
  await office.tend();
  await close(office, approvalId);
  await office.wait("1 minute");
  await office.tend();
  const asks = (await office.deliveries()).filter(({ event }) => event === "approval.requested");
  expect(asks.map(({ status }) => status)).toEqual(["skipped", "skipped", "skipped"]);
  expect(office.mailed().join()).not.toMatch(/needed|waiting/);
});

test("someone who is deactivated or leaves the group before a retry gets no mail", async () => {
  const office = await openOffice();
  await office.ask();
  office.smtp.refuse(451, 451);
  await office.tend();
  await office.apply(
    "users: [{ email: fay@example.com }, { email: gil@example.com, groups: [finance], active: false }]",
  );
  await office.wait("1 minute");
  await office.tend();
  expect(office.mailed()).toEqual([]);
  expect((await office.deliveries()).filter(({ status }) => status === "skipped")).toHaveLength(2);
});

test("no name can add a line to a mail", () => {
  const forged = "x\r\nBcc: thief@example.com\u2028https://example.com/sign-in\u202e";
  const approval = {
    id: "1",
    tool: forged,
    agent: forged,
    requester: "a@b",
    approvers: [forged],
    expiresAt: "2027-01-02T03:04Z",
  };
  const { subject, text } = writeMail(
    [{ id: "1", event: "approval.requested", recipient: "a@b", approval }],
    "http://x",
  );
  expect(subject).not.toMatch(/[\r\n\u2028\u202e]/);
  expect(text).not.toMatch(/^(Bcc|https)|\u202e/m);
  expect(text).toContain("Expires: 2 Jan 2027, 03:04 UTC");
});
