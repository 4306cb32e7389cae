import { expect, onTestFinished, test } from "vitest";
import { openWorld } from "../runs/fixture";
import { createThread } from "../threads/operations";
import { commitOf } from "./commit";
import { sendCommit } from "./group-commit";
import { takeLease } from "./lease";
import { readEvents } from "./read";

async function threeLeases() {
  const { service, owner } = await openWorld();
  const leases = [];
  while (leases.length < 3)
    leases.push(await takeLease(service, (await createThread.call(owner, { agent: "helper" })).id));
  const pool = {
    statements: 0,
    query(statement) {
      pool.statements += 1;
      return service.stepPool.query(statement);
    },
  };
  const pools = { pool: service.pool, stepPool: pool };
  function note(head, text, seq = head.seq + 1) {
    const event = {
      type: "instructions.accepted",
      runId: null,
      person: "p",
      path: text,
      sha256: null,
      v: 1,
      seq,
      at: 0,
    };
    return sendCommit(pools, commitOf(head, { entries: [{ event }], partialReply: null, release: false, now: 0 }));
  }
  const notesOf = async ({ threadId }) => (await readEvents(service.db, threadId, 0, 99)).map(({ path }) => path);
  return { service, leases, pool, note, notes: () => Promise.all(leases.map(notesOf)) };
}

test("commits of several threads are one statement, and each thread gets its own events", async () => {
  const { leases, pool, note, notes } = await threeLeases();
  const texts = ["a", "b\0\ud800".repeat(400), "c"];
  expect(await Promise.all(leases.map((lease, n) => note(lease, texts[n])))).toEqual([true, true, true]);
  expect(pool.statements).toBe(1);
  expect(await notes()).toEqual(texts.map((text) => [text]));
});

test("a replaced holder writes nothing, even in one statement with its successor", async () => {
  const { leases, note, notes } = await threeLeases();
  const [a, b] = leases;
  const saved = [note({ ...a, epoch: a.epoch - 1 }, "old"), note(a, "new"), note({ ...b, inboxSeq: 7 }, "unread")];
  expect(await Promise.all(saved)).toEqual([false, true, false]);
  expect(await notes()).toEqual([["new"], [], []]);
});

test("a commit that Postgres refuses fails alone", async () => {
  const { leases, note, notes } = await threeLeases();
  const outcomes = await Promise.allSettled([
    note(leases[0], "a"),
    note(leases[1], "b", 2 ** 40),
    note(leases[2], "c"),
  ]);
  expect(outcomes.map(({ value, reason }) => value ?? reason.code)).toEqual([true, "22003", true]);
  expect(await notes()).toEqual([["a"], [], ["c"]]);
});

test.each([
  ["journal", "SELECT FROM journals WHERE thread_id = $1 FOR NO KEY UPDATE"],
  ["event", "SET LOCAL session_replication_role = replica; INSERT INTO events VALUES ($1, 1, 'x', '')"],
])("a locked %s keeps only its own commit waiting, and not on a connection for steps", async (_, lock) => {
  const { service, leases, note, notes } = await threeLeases();
  const holder = await service.pool.connect();
  onTestFinished(() => holder.release(true));
  await holder.query(`BEGIN; ${lock.replace("$1", `'${leases[0].threadId}'`)}`);

  const [blocked, ...others] = leases.map((lease) => note(lease, "x"));
  expect(await Promise.all(others)).toEqual([true, true]);
  expect(await notes()).toEqual([[], ["x"], ["x"]]);
  expect(service.stepPool.idleCount).toBe(service.stepPool.totalCount);
  await holder.query("ROLLBACK");
  expect(await blocked).toBe(true);
});
