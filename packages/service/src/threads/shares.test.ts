import { calls, fails, says } from "@roundtrip/testkit";
import { expect, onTestFinished, test } from "vitest";
import { openShop, refund } from "../approvals/fixture";
import * as service from "../index";
import { announceAccessChange } from "../platform/access-changes";
import { inputFor, openWorld, runWithPicture } from "../runs/fixture";

const { shareThread, unshareThread, sendMessage, listThreads, getThread, stopRun, resumeRun, retryRun } = service;

const share = ({ owner, threadId }, level, { people = [], groups = [] }) =>
  shareThread.call(owner, { threadId, level, groups, people: people.map(({ person }) => person.email) });
const say = async ({ threadId }, caller, text) => (await sendMessage.call(caller, { threadId, text })).runId;
const outcomeOf = (pending) => pending.then(() => "ok").catch((error) => error.code ?? error);
const sentText = ({ mock }, index) => JSON.stringify(mock.requests.at(index).body.messages);

async function joined(world, ...names) {
  const people = await Promise.all(names.map((name) => world.newcomer(name)));
  await share(world, "join", { people });
  return people;
}

function heldReply(text) {
  let finish;
  const next = new Promise((resolve) => {
    finish = resolve;
  });
  return { step: says(text, { chunkChars: 4, fault: { after: 1, next } }), finish };
}

/** Resolves once the reader has caught up. Their credential is their row, read afresh. */
async function follow({ service: { db }, threadId }, reader) {
  const again = async () => ({
    ...reader,
    person: await db.user.findFirst({ where: { id: reader.person.id, deactivatedAt: null } }),
  });
  const leave = new AbortController();
  const stream = await service.watchThread.call({ ...reader, again }, { threadId });
  const frames = [];
  return new Promise((caughtUp) => {
    async function read() {
      for await (const batch of stream(leave.signal)) {
        frames.push(...batch);
        if (batch.length === 0) caughtUp({ frames, ended });
      }
    }
    const ended = outcomeOf(read());
    onTestFinished(async () => {
      leave.abort();
      await ended;
    });
  });
}

test("watchers, reviewers and admins read everything in a thread and write nothing in it", async () => {
  const world = await openWorld();
  const { runId, path, sha256 } = await runWithPicture(world, "Go");
  const watcher = await world.newcomer("watcher", { groups: ["support"] });
  await share(world, "watch", { groups: ["Support"] });
  const events = await world.events();

  const { id: commentId } = await service.addComment.call(world.owner, { runId, n: 1, text: "Mine" });
  const fields = {
    ...{ index: 0, phrase: "Go", thumb: "up", commentId, request: 1, edit: { kind: "clear" } },
    ...{ threadId: world.threadId, runId, n: 1, callId: "c", happened: true, path, sha256, content: Buffer.from("y") },
    ...{ text: "Hi", title: "Mine", level: "join", groups: ["support"], group: "support" },
  };
  const operations = Object.entries(service).filter(([, { input }]) => input?.shape?.threadId || input?.shape?.runId);
  // Thumbs, comments and forks are kept beside the journal, and are for any reader to make.
  world.mock.respond(() => says("Forked."));
  const reads = /^(get|list|preview|watch|find|inspect|export|download|rateRun$|addComment$|forkRun$)/;
  for (const reader of [watcher, await world.newcomer("reviewer", { role: "reviewer" }), world.other]) {
    for (const [name, operation] of operations) {
      const isAllowed =
        reads.test(name) ||
        (/^(markReviewed|saveTest)$/.test(name) && reader !== watcher) ||
        (/^(stopRun|unshareThread|deleteComment)$/.test(name) && reader === world.other);
      expect(
        await outcomeOf(operation.call(reader, inputFor(operation, { ...fields, name: reader.person.role }))),
        name,
      ).toBe(isAllowed ? "ok" : "forbidden");
    }
  }
  expect(await world.events()).toEqual(events);
});

test("who joins writes and uploads, but does not rename, share or delete", async () => {
  const world = await openWorld();
  const [ben] = await joined(world, "ben");
  const input = { threadId: world.threadId, path: "b.txt", content: Buffer.from("b"), text: "Hi", title: "Mine" };
  const { putFile, deleteFile, renameThread, deleteThread } = service;
  const outcomes = [];
  for (const operation of [putFile, deleteFile, sendMessage, renameThread, shareThread, deleteThread]) {
    outcomes.push(await outcomeOf(operation.call(ben, { ...input, level: "watch", people: ["other@example.com"] })));
  }
  expect(outcomes).toEqual(["ok", "ok", "ok", "forbidden", "forbidden", "forbidden"]);
  const { authors, standing } = await getThread.call(ben, input);
  expect(standing).toEqual({ level: "join", by: "share" });
  expect(authors.map(({ email }) => email).sort()).toEqual(["ben@example.com", "owner@example.com"]);
});

test("joining needs the agent to be open to that person", async () => {
  const world = await openWorld();
  const ben = await world.newcomer("ben", { groups: ["support"] });
  await world.apply("agents: [{ name: helper, model: mock/claude-sonnet-5-6, groups: [legal] }]");
  await expect(share(world, "join", { people: [ben] })).rejects.toThrow("ben@example.com cannot join");
  await share(world, "join", { groups: ["support"] });
  expect((await getThread.call(ben, world)).standing).toEqual({ level: "read", by: "share" });
  await expect(say(world, ben, "Hi")).rejects.toThrow("its agent helper is not open to you");
});

test("a share that names nobody is refused whole, and so is removing one that is not there", async () => {
  const world = await openWorld();
  const { owner, threadId } = world;
  const attempt = (input) => shareThread.call(owner, { threadId, level: "watch", ...input });
  await expect(attempt({ people: ["other@example.com", "bne@example.com"] })).rejects.toThrow(
    "address bne@example.com",
  );
  await expect(attempt({ people: ["other@example.com"], groups: ["suport"] })).rejects.toThrow("group named suport");
  await expect(attempt({ people: ["owner@example.com"] })).rejects.toThrow("owns this thread");
  await expect(attempt({})).rejects.toThrow("at least one person or group");
  await expect(attempt({ people: ["other@example.com"], level: "edit" })).rejects.toThrow("watch or join");
  expect((await getThread.call(owner, world)).shares).toEqual([]);

  const { shares } = await attempt({ people: [" Other@Example.com", "other@example.com"] });
  expect(shares).toEqual([{ kind: "person", name: "other@example.com", level: "watch" }]);
  await expect(unshareThread.call(owner, { threadId })).rejects.toThrow("Name the person or the group");
  await expect(unshareThread.call(owner, { threadId, person: "othre@example.com" })).rejects.toThrow("no share with");
  expect((await getThread.call(owner, world)).shares).toEqual(shares);
});

test("the list holds one's own threads unless asked for the shared or, by a reviewer, for everyone's", async () => {
  const world = await openWorld();
  const ben = await world.newcomer("ben", { groups: ["support"] });
  const reviewer = await world.newcomer("reviewer", { role: "reviewer" });
  await service.createThread.call(ben, { agent: "helper" });
  await share(world, "watch", { people: [ben], groups: ["support"] });
  const owners = async (caller, input) => (await listThreads.call(caller, input)).items.map(({ owner }) => owner);

  expect(await owners(ben, {})).toEqual(["ben@example.com"]);
  expect(await owners(ben, { scope: "shared" })).toEqual(["owner@example.com"]);
  await expect(owners(ben, { scope: "all" })).rejects.toMatchObject({ code: "forbidden" });
  expect([await owners(reviewer, {}), await owners(reviewer, { scope: "shared" })]).toEqual([[], []]);
  expect(await owners(reviewer, { scope: "all" })).toEqual(["ben@example.com", "owner@example.com"]);
  expect(await owners(reviewer, { scope: "all", search: "BEN@" })).toEqual(["ben@example.com"]);
});

test("another person's message withdraws no approval, stays out of the run, and then runs with their permissions", async () => {
  const world = await openShop("{ name: refunds, tool: shop.refund, effect: ask, users: [owner@example.com] }");
  const [ben] = await joined(world, "ben");
  const { runId, approvals } = await world.park([refund({ order: "A" })]);
  world.mock.script(calls("shop__refund", { order: "B" }), says("I may not."));
  const bens = await say(world, ben, "Refund B too");
  expect(await world.open()).toEqual(approvals);
  expect((await listThreads.call(world.owner, {})).items[0].run.status).toBe("waiting");

  await world.decide(approvals[0], { decision: "approve" });
  expect(await world.settled(bens)).toMatchObject({ status: "done", answer: "I may not." });
  expect(await world.run(runId)).toMatchObject({ status: "done", requestCount: 2 });
  expect(sentText(world, 1)).not.toContain("Refund B too");
  expect(sentText(world, 2)).toMatch(/from another person than the last.*Refund B too/);
  expect(world.mock.requests[2].body.tools.map(({ name }) => name)).not.toContain("shop__refund");
  expect(world.arrived()).toEqual(["A"]);
});

test.each(["streaming", "paused"])(
  "a run in line behind a %s one stops at once, and no model reads it",
  async (state) => {
    const world = await openWorld({ requests: 1 });
    const [ben] = await joined(world, "ben");
    await world.startWorker();
    const held = heldReply("A long answer.");
    world.mock.script(state === "paused" ? calls("list_dir", { path: "." }) : held.step, says("Next."));
    const first = await world.send("Go");
    await expect
      .poll(() => world.run(first))
      .toMatchObject({ requestCount: 1, status: state === "paused" ? state : "running" });

    const runId = await say(world, ben, "Never mind");
    expect(await stopRun.call(ben, { runId })).toMatchObject({ status: "stopped", requestCount: 0 });
    await expect.poll(async () => (await world.events()).at(-1)).toMatchObject({ type: "run.ended", runId });
    held.finish();
    await world.settled(first);
    expect(await world.settled(await world.send("And then?"))).toMatchObject({ status: "done", answer: "Next." });
    expect(sentText(world, -1)).not.toMatch(/Never mind|stopped the work|another person/);
  },
);

test("only its own person resumes or retries a run; the owner and admins may also stop it", async () => {
  const world = await openWorld({ requests: 1 });
  const [ben, cy] = await joined(world, "ben", "cy");
  const { owner, other: admin } = world;
  await world.startWorker();
  const tries = async (operation, runId, callers) => {
    const outcomes = [];
    for (const caller of callers)
      outcomes.push(await outcomeOf(operation.call(caller, { runId, callId: "c", happened: true })));
    return outcomes;
  };

  world.mock.script(calls("list_dir", { path: "." }), fails(400), calls("list_dir", { path: "." }));
  const runId = await say(world, ben, "Go");
  expect(await world.settled(runId)).toMatchObject({ status: "paused" });
  expect(await tries(service.settleCall, runId, [cy, admin, owner, ben])).toEqual([
    "forbidden",
    "forbidden",
    "not_found",
    "not_found",
  ]);
  expect(await tries(resumeRun, runId, [cy, owner, admin, ben])).toEqual(["forbidden", "forbidden", "forbidden", "ok"]);
  expect(await world.settled(runId)).toMatchObject({ status: "failed" });
  expect(await tries(retryRun, runId, [cy, owner, admin])).toEqual(["forbidden", "forbidden", "forbidden"]);
  const again = await retryRun.call(ben, { runId });
  await world.settled(again.runId);

  const cys = await say(world, cy, "Me next");
  expect(await tries(stopRun, cys, [ben, owner])).toEqual(["forbidden", "ok"]);
  expect(await tries(stopRun, again.runId, [cy, admin, admin])).toEqual(["forbidden", "ok", "ok"]);
  expect((await service.listAudit.call(admin, { action: "run" })).items).toMatchObject([
    {
      actor: "other@example.com",
      action: "run.stopped",
      after: { run: again.runId, person: "ben@example.com", by: "role" },
    },
    { actor: "owner@example.com", after: { run: cys, person: "cy@example.com", by: "ownership" } },
  ]);
});

test("taking a share away ends that person's stream and stops their runs, and nobody else's", async () => {
  const world = await openWorld();
  const [ben, cy] = await joined(world, "ben", "cy");
  const [bens, cys] = [await follow(world, ben), await follow(world, cy)];
  const runs = [await say(world, ben, "One"), await say(world, cy, "Two")];

  await unshareThread.call(world.owner, { threadId: world.threadId, person: ben.person.email });
  expect(await Promise.all(runs.map(world.run))).toMatchObject([{ status: "stopped" }, { status: "queued" }]);
  expect(await bens.ended).toBe("forbidden");
  await world.send("After Ben left");
  await expect.poll(() => cys.frames.at(-1)?.text).toBe("After Ben left");
  await expect(getThread.call(ben, world)).rejects.toMatchObject({ code: "not_found" });

  await share(world, "watch", { people: [cy] });
  expect(await world.run(runs[1])).toMatchObject({ status: "stopped" });
  expect(await cys.ended).toBe("conflict");
});

test("leaving a group ends streams and runs, even if the news is lost", async () => {
  const world = await openWorld();
  const ben = await world.newcomer("ben", { groups: ["support"] });
  await share(world, "join", { groups: ["support"] });
  const { ended } = await follow(world, ben);
  const runId = await say(world, ben, "Go");
  await world.service.db.user.update({ where: { id: ben.person.id }, data: { groups: [] } });
  onTestFinished(service.startSweeper(world.service).close);

  expect(await ended).toBe("forbidden");
  expect(await world.settled(runId)).toMatchObject({ status: "stopped" });
  const stop = (await world.events()).find(({ type }) => type === "run.stopping");
  expect([stop.cause, stop.person]).toEqual(["shut-out", undefined]);
  expect((await service.listAudit.call(world.other, { action: "run" })).items).toMatchObject([
    { actor: "system", after: { person: "ben@example.com", cause: "shut-out" } },
  ]);
});

test("a lost role or a dead credential ends a stream, the owner's too", async () => {
  const world = await openWorld();
  const [owners, admins] = [await follow(world, world.owner), await follow(world, world.other)];
  const { user } = world.service.db;
  await user.update({ where: { id: world.owner.person.id }, data: { deactivatedAt: new Date() } });
  await user.update({ where: { id: world.other.person.id }, data: { role: "member" } });
  await announceAccessChange(world.service);
  expect([await owners.ended, await admins.ended]).toEqual(["unauthorized", "forbidden"]);
});
