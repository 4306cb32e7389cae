import { calls, says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { createFolder } from "../folders/operations";
import { forkRun } from "../forks/operations";
import { tally } from "../ledger/tally";
import { erasePerson } from "../people/erase";
import { getPerson, listPeople, updatePerson } from "../people/operations";
import { unpack } from "../platform/packing";
import { verifyRequests } from "../requests/verify";
import { addComment } from "../review/comments";
import { rateRun } from "../review/ratings";
import { openWorld } from "../runs/fixture";
import { createSchedule } from "../schedules/operations";
import { sendMessage } from "../threads/messages";
import { createThread, deleteThread, getThread } from "../threads/operations";
import { getUsage } from "../usage/report";
import { getFile, putFile } from "../workspace/operations";
import { expireThreads } from "./expiry";
import { previewRetention, saveRetention } from "./operations";

const email = "owner@example.com";
const dayMs = 86_400_000;

/** The tables in which any text or bytes, packed or not, hold the word. */
async function tablesWith({ pool }, word) {
  const textOf = (value) => {
    if (!Buffer.isBuffer(value)) return JSON.stringify(value);
    try {
      return `${value} ${unpack(value)}`;
    } catch {
      return `${value}`;
    }
  };
  const found = [];
  for (const { tablename } of (
    await pool.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public' ORDER BY 1")
  ).rows) {
    const { rows } = await pool.query(`SELECT * FROM ${tablename}`);
    if (rows.some((row) => Object.values(row).some((value) => textOf(value).includes(word)))) found.push(tablename);
  }
  return found;
}

/** The owner's first run has been forked by someone else. Only what came after says "zanzibar". */
async function forkedAndContinued() {
  const world = await openWorld();
  const { service, owner, other, mock } = world;
  await world.startWorker();
  await world.upload("a.txt", "Shared with the fork");
  mock.respond(() => says("Hello."));
  const { id: runId } = await world.settled(await world.send("Hello?"));
  const fork = await forkRun.call(other, { runId, request: 1 });

  await expect.poll(() => service.db.run.count({ where: { status: "done", isInherited: false } })).toBe(2);
  await world.upload("zanzibar.txt", "To zanzibar. ".repeat(100));
  mock.script(calls("read_file", { path: "zanzibar.txt" }), says("Off to zanzibar."));
  const later = await world.settled(await world.send("Is it zanzibar?"));
  await addComment.call(owner, { runId: later.id, n: 1, text: "zanzibar!" });
  await expect
    .poll(() => tablesWith(service, "zanzibar"))
    .toEqual(expect.arrayContaining(["blobs", "events", "run_words", "requests"]));
  await tally(service);

  const record = async () => [await service.db.charge.findMany(), await service.db.auditEntry.findMany()];
  const [charges, entries] = await record();
  async function expectErasedAndTheRestWhole() {
    expect(await tablesWith(service, "zanzibar")).toEqual([]);
    expect(await record()).toEqual([charges, expect.arrayContaining(entries)]);
    expect((await getUsage.call(other, { range: "year" })).totals.requests).toBe(4);
    expect(await verifyRequests(service.db)).toEqual({ requests: 1, damagedThreadIds: [] });
    const { content } = await getFile.call(other, { threadId: fork.threadId, path: "a.txt" });
    expect(Buffer.from(content).toString()).toBe("Shared with the fork");
  }
  return { ...world, fork, expectErasedAndTheRestWhole };
}

test("a deleted thread leaves no word in any table, and its fork, its charges and the audit log stay whole", async () => {
  const { owner, threadId, expectErasedAndTheRestWhole } = await forkedAndContinued();
  await deleteThread.call(owner, { threadId });
  await expectErasedAndTheRestWhole();
});

test("an erased person leaves nothing they wrote, and their address only in the audit log", async () => {
  const { service, owner, other, apply, fork, expectErasedAndTheRestWhole } = await forkedAndContinued();
  await apply(`budgets: [{ name: own, user: ${email}, window: day, usd: 5 }]`);
  const { id: folderId } = await createFolder.call(owner, { name: "Trips" });
  await putFile.call(owner, { folderId, path: "plan.txt", content: Buffer.from("zanzibar in May") });
  await createSchedule.call(owner, {
    name: "Daily",
    agent: "helper",
    prompt: "zanzibar?",
    cron: "0 3 29 2 *",
    timeZone: "UTC",
  });
  await service.db.user.update({ where: { email }, data: { instructions: "I live in zanzibar" } });
  await service.db.share.create({ data: { threadId: fork.threadId, personId: owner.person.id, level: "watch" } });
  await addComment.call(owner, { runId: fork.runId, n: 1, text: "Not zanzibar" });
  await rateRun.call(owner, { runId: fork.runId, thumb: "down", note: "Not zanzibar" });

  await expect(erasePerson.call(other, { email })).rejects.toThrow("Deactivate them first");
  await updatePerson.call(other, { email, active: false });
  expect(await erasePerson.call(other, { email })).toEqual({ email, threads: 1, folders: 1 });

  await expectErasedAndTheRestWhole();
  expect(await tablesWith(service, email)).toEqual(["audit_entries"]);
  expect((await listPeople.call(other, {})).items.map((each) => each.email)).toEqual([other.person.email]);
  const { email: alias } = await service.db.user.findUniqueOrThrow({ where: { id: owner.person.id } });
  await expect(getPerson.call(other, { email: alias })).rejects.toMatchObject({ code: "not_found" });

  expect((await apply(`users: [{ email: ${email}, role: admin }]`)).changes).toEqual([]);
  await apply(`users: [{ email: ${email}, active: true }]`);
  expect((await getPerson.call(other, { email })).id).not.toBe(owner.person.id);
});

test("retention erases the threads that have been idle for longer, and no other", async () => {
  const { service, other, threadId, expectErasedAndTheRestWhole } = await forkedAndContinued();
  const ago = (days) => new Date(Date.now() - days * dayMs);
  const expire = () => expireThreads(service, new AbortController().signal);
  await service.db.thread.updateMany({ data: { activeAt: ago(31) } });
  await service.db.run.updateMany({ data: { wokenAt: ago(29) } });
  await service.db.run.updateMany({ where: { threadId }, data: { wokenAt: ago(31) } });

  await expire();
  expect(await service.db.thread.count()).toBe(2);
  const previews = await Promise.all([28, 30, 32].map((days) => previewRetention.call(other, { days })));
  expect(previews.map(({ threads }) => threads)).toEqual([2, 1, 0]);

  await saveRetention.call(other, { days: 30 });
  await Promise.all([expire(), expire()]);
  await expectErasedAndTheRestWhole();
  expect(await service.db.auditEntry.count({ where: { action: "thread.expired" } })).toBe(1);
});

test("retention spares a thread whose run has yet to be driven, and takes 1 to 36,500 days", async () => {
  const { service, owner, other, setTime } = await openWorld();
  const { id: threadId } = await createThread.call(owner, { agent: "helper" });
  await sendMessage.call(owner, { threadId, text: "Hello?" });
  for (const days of [0, 1.5, 36_501]) await expect(saveRetention.call(other, { days })).rejects.toThrow("36,500");
  await saveRetention.call(other, { days: 1 });
  setTime(Date.now() + 2 * dayMs);

  await expireThreads(service, new AbortController().signal);
  expect(await service.db.thread.count()).toBe(1);
  await getThread.call(owner, { threadId });
});
