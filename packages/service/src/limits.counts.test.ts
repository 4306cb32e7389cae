import { says } from "@roundtrip/testkit";
import { expect, test } from "vitest";
import { saveTest } from "./agent-tests/operations";
import { editContext } from "./context/edits";
import { exportRuns } from "./exchange/export-runs";
import { mountFolder } from "./folders/mounts";
import { createFolder } from "./folders/operations";
import { forkRun } from "./forks/operations";
import { limits } from "./limits";
import { invitePeople } from "./people/invitations";
import { addComment } from "./review/comments";
import { openWorld } from "./runs/fixture";
import { createSchedule } from "./schedules/operations";
import { shareThread } from "./threads/shares";
import { grantTopUp } from "./top-ups/operations";
import { storedBytesMax } from "./workspace/blobs";
import { putFile } from "./workspace/operations";

const upTo = (count) => Array.from({ length: count }, (_, n) => n);

/** The first `max` are taken, and the next is refused. */
async function expectRoomFor(max, add, refusal) {
  for (const n of upTo(max)) await add(n);
  await expect(add(max)).rejects.toThrow(refusal);
}

async function afterOneRun() {
  const world = await openWorld();
  await world.startWorker();
  world.mock.script(says("Hello."));
  return { ...world, runId: (await world.settled(await world.send("Hello"))).id };
}

test("a thread's shares", async () => {
  const { owner, threadId, newcomer } = await openWorld();
  const groups = upTo(limits.sharesMax + 1).map((n) => `group ${n}`);
  await newcomer("joiner", { groups });
  const share = (more) =>
    shareThread.call(owner, { threadId, groups: groups.slice(0, limits.sharesMax + more), level: "watch" });
  await expectRoomFor(1, share, "at most 200 people and groups");
});

test("a thread's pins", async () => {
  const { owner, threadId, send, events, mock, startWorker, settled } = await openWorld();
  mock.respond(() => says("Noted."));
  const runIds = [];
  for (const n of upTo(limits.pinsMax + 1)) runIds.push(await send(`Rule ${n}`));
  await startWorker();
  await settled(runIds.at(-1));
  const messages = (await events()).filter(({ type }) => type === "message.added");
  const pin = (n) => editContext.call(owner, { threadId, edit: { kind: "pin", message: messages[n].seq } });
  await expectRoomFor(limits.pinsMax, pin, "can have 50 pins");
});

test("a run's comments, and the results that its fork replaces", async () => {
  const { owner, service, runId } = await afterOneRun();
  const earlier = { runId, request: 1, personId: owner.person.id, text: "Odd." };
  await service.db.comment.createMany({ data: Array(limits.commentsPerRunMax - 1).fill(earlier) });
  await expectRoomFor(1, () => addComment.call(owner, { runId, n: 1, text: "Odd." }), "at most 1,000 comments");

  const results = Object.fromEntries(upTo(limits.forkResultsMax + 1).map((n) => [`call_${n}`, "Other."]));
  await expect(forkRun.call(owner, { runId, request: 1, results })).rejects.toThrow("can replace 100 results");
});

test("an agent's saved tests", async () => {
  const { other, runId } = await afterOneRun();
  const save = (n) => saveTest.call(other, { runId, name: `Test ${n}` });
  await expectRoomFor(limits.testsPerAgentMax, save, "can have 100 tests");
});

test("a person's schedules", async () => {
  const { owner } = await openWorld();
  const entry = { agent: "helper", prompt: "Hello", cron: "0 3 * * *", timeZone: "UTC", enabled: false };
  const create = (n) => createSchedule.call(owner, { ...entry, name: `Schedule ${n}` });
  await expectRoomFor(limits.schedulesPerPersonMax, create, "can have 100 schedules");
});

test("a person's folders, and a thread's mounts", async () => {
  const { owner, threadId } = await openWorld();
  const folders = [];
  const create = async (n) => folders.push(await createFolder.call(owner, { name: `Folder ${n}` }));
  await expectRoomFor(limits.foldersPerOwnerMax, create, "can have 200 folders");
  const mount = (n) => mountFolder.call(owner, { threadId, folderId: folders[n].id });
  await expectRoomFor(limits.mountsMax, mount, "can mount 20 folders");
});

test.each([
  ["thread", "can store 2 GB"],
  ["folder", "can store 10 GB"],
])("a %s's storage", async (kind, refusal) => {
  const { owner, service, threadId } = await openWorld();
  const place = kind === "thread" ? { threadId } : { folderId: (await createFolder.call(owner, { name: "Big" })).id };
  const put = (text) => putFile.call(owner, { ...place, path: "a.txt", content: Buffer.from(text) });
  // Sixteen versions, which the books then say fill all but one byte.
  for (const n of upTo(16)) await put(`Version ${n}`);
  await service.pool.query(
    `UPDATE ${kind}_blobs SET bytes = $1::int - (sha256 = (SELECT min(sha256) FROM ${kind}_blobs))::int`,
    [storedBytesMax[kind] / 16],
  );
  await expectRoomFor(1, (n) => put(String(n)), refusal);
});

test("a budget's top-ups", async () => {
  const { other, apply } = await openWorld();
  await apply("budgets: [{ name: all, window: month, tokens: 1000 }]");
  const grant = () => grantTopUp.call(other, { budget: "all", tokens: 1 });
  await expectRoomFor(limits.topUpsMax, grant, "At most 100 top-ups");
});

test("the people in one invitation", async () => {
  const { other } = await openWorld();
  const listOf = (count) => upTo(count).map((n) => `p${n}@example.com`);
  const invite = (more) =>
    invitePeople.call(other, { list: listOf(limits.inviteesMax + more).join("\n"), dryRun: true });
  await expectRoomFor(1, invite, "has 2,001 entries, and the limit is 2,000");
});

test("the entries in a section of a config file", async () => {
  const { apply } = await openWorld();
  const users = upTo(limits.configSectionEntriesMax + 1).map((n) => ({ email: `p${n}@example.com` }));
  await expect(apply(JSON.stringify({ users }))).rejects.toThrow("at most 5,000 entries");
});

test("the runs in an export", async () => {
  const { owner, service, threadId } = await openWorld();
  await service.pool.query(
    `INSERT INTO runs (id, thread_id, person_id, ordinal, status)
     SELECT gen_random_uuid(), $1, $2, n, 'done' FROM generate_series(1, $3::int) n`,
    [threadId, owner.person.id, limits.exportedRunsMax + 1],
  );
  await expect(exportRuns.call(owner, {})).rejects.toThrow("More than 100,000 runs match");
});
