import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gunzipSync, gzipSync } from "node:zlib";
import { calls, says } from "@roundtrip/testkit";
import { createEmptyDatabase } from "@roundtrip/testkit/database";
import { expect, onTestFinished, test } from "vitest";
import { audit } from "../audit/record";
import { everything } from "../config/fixture";
import { schemaState } from "../platform/migrate";
import { verifyRequests } from "../requests/verify";
import { openWorld } from "../runs/fixture";
import { createSchedule } from "../schedules/operations";
import { serviceOn } from "../setup/fixture";
import { restoreBackup } from "./restore";
import { callOffStaleWork } from "./stale-work";
import { writeBackup } from "./write";

const migrationsDir = fileURLToPath(new URL("../../../../prisma/migrations", import.meta.url));
const awkward = "A tab\t, a line\n\\.\n, a \\ and 字 🙂";

async function backedUp() {
  const world = await openWorld();
  const worker = await world.startWorker();
  await world.upload("a.bin", crypto.getRandomValues(new Uint8Array(65_000)));
  await world.upload("a.txt", awkward);
  world.mock.script(calls("read_file", { path: "a.txt" }), says(`${awkward} \u0000`));
  await world.settled(await world.send(awkward));
  await worker.close(AbortSignal.abort());
  const queuedRunId = await world.send("And now?");
  await world.apply(everything);
  await createSchedule.call(world.owner, {
    name: "Due",
    agent: "helper",
    prompt: "Go",
    cron: "0 3 29 2 *",
    timeZone: "UTC",
  });
  await world.service.db.schedule.updateMany({ data: { nextAt: new Date(0) } });
  await world.service.db.delivery.create({ data: { channel: "webhook", event: "test", notice: {} } });
  const written = new PassThrough();
  const [bytes] = await Promise.all([buffer(written), writeBackup(world.service.settings.databaseUrl, written)]);
  return { ...world, bytes, queuedRunId };
}

async function emptyUrl() {
  const database = await createEmptyDatabase();
  onTestFinished(() => database.drop());
  return database.url;
}

/** In small pieces, so that lines and chunks are cut everywhere. */
const restore = (url, bytes, options?) =>
  restoreBackup(
    url,
    migrationsDir,
    Readable.from(Array.from({ length: Math.ceil(bytes.length / 97) }, (_, n) => bytes.subarray(n * 97, n * 97 + 97))),
    options,
  );

async function contentsOf({ pool }) {
  const tables = await pool.query(
    "SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename !~ '^_' ORDER BY 1",
  );
  const selects = tables.rows.map(({ tablename }) => `SELECT '${tablename}' || t::text AS row FROM ${tablename} t`);
  const keys =
    "SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace";
  return (await pool.query(`${[...selects, keys].join(" UNION ALL ")} ORDER BY 1`)).rows;
}

test("a restored database has every row and key of the original, and every request verifies", async () => {
  const { service, bytes } = await backedUp();
  const url = await emptyUrl();
  await restore(url, bytes, { keepRuns: true });
  const copy = await serviceOn(url);

  expect(await schemaState(url, migrationsDir)).toBe("current");
  expect(await contentsOf(copy)).toEqual(await contentsOf(service));
  expect(await verifyRequests(copy.db)).toEqual({ requests: 2, damagedThreadIds: [] });
  await audit(copy.db, "system", { action: "test.counted", subject: "The ids go on from the last" });
  await expect(copy.db.auditEntry.deleteMany()).rejects.toThrow("append-only");
  expect(await callOffStaleWork(copy)).toBeNull();
});

test("what the original may have done since the backup is called off, once", async () => {
  const { bytes, queuedRunId } = await backedUp();
  const url = await emptyUrl();
  await restore(url, bytes);
  const copy = await serviceOn(url);

  expect(await callOffStaleWork(copy)).toEqual({ runs: 1, schedules: 1, notices: 1 });
  expect(await copy.db.run.findUnique({ where: { id: queuedRunId } })).toMatchObject({ stopping: true });
  expect(await copy.db.schedule.count({ where: { nextAt: { gt: new Date() } } })).toBe(1);
  expect(await copy.db.delivery.findMany()).toMatchObject([{ status: "skipped" }]);
  expect(await callOffStaleWork(copy)).toBeNull();
});

test("a backup that is damaged, foreign or newer is refused by its cause, and leaves the database empty", async () => {
  const { bytes, service } = await backedUp();
  const url = await emptyUrl();
  const text = gunzipSync(bytes).toString("latin1");
  const edited = (from, to) => gzipSync(Buffer.from(text.replace(from, to), "latin1"));
  const flipped = (at) =>
    Buffer.from(bytes).fill(
      bytes.at(at) ^ 1,
      (bytes.length + at) % bytes.length,
      ((bytes.length + at) % bytes.length) + 1,
    );

  for (const [given, cause] of [
    [Buffer.alloc(0), "not a whole backup"],
    [Buffer.from("PGDMP and so on"), "not a whole backup"],
    [gzipSync("-- PostgreSQL database dump\n"), "not a whole backup"],
    [bytes.subarray(0, bytes.length >> 1), "not a whole backup"],
    [bytes.subarray(0, -4), "not a whole backup"],
    [flipped(bytes.length >> 2), "not a whole backup"],
    [flipped(-6), "not a whole backup"],
    [edited(/null\n$/, ""), "not a whole backup"],
    [edited('"version":1', '"version":2'), "A newer Roundtrip"],
    [edited('"name":"2026', '"name":"2999'), "A newer Roundtrip"],
  ]) {
    await expect(restore(url, given)).rejects.toThrow(cause);
    expect(await schemaState(url, migrationsDir)).toBe("empty");
  }
  await expect(restore(service.settings.databaseUrl, bytes)).rejects.toThrow("never overwritten");
  await restore(url, bytes);
});

test("verifying names the thread in which a stored byte has changed", async () => {
  const { service, threadId } = await backedUp();
  await service.pool.query("UPDATE request_pieces SET payload = set_byte(payload, 1, get_byte(payload, 1) # 1)");
  expect((await verifyRequests(service.db)).damagedThreadIds).toEqual([threadId]);
});

test("the original's workers do not count as alive in a copy", async () => {
  const world = await openWorld();
  await world.startWorker();
  const written = new PassThrough();
  const [bytes] = await Promise.all([buffer(written), writeBackup(world.service.settings.databaseUrl, written)]);
  const url = await emptyUrl();
  await restore(url, bytes);
  const workersOf = async ({ pool }) => (await pool.query("SELECT FROM workers")).rowCount;
  expect([await workersOf(world.service), await workersOf(await serviceOn(url))]).toEqual([1, 0]);
});
