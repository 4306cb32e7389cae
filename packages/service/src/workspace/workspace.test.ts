import { randomBytes } from "node:crypto";
import { calls, says } from "@roundtrip/testkit";
import { fileWrite, workspaceLimits } from "@roundtrip/tools";
import { expect, test } from "vitest";
import { takeLease } from "../journal/lease";
import { openWorld } from "../runs/fixture";
import { createThread, deleteThread } from "../threads/operations";
import { saveBlobs } from "./blobs";
import { deleteFile, getFile, listFiles, putFile } from "./operations";
import { previewFile } from "./preview";

const read = async ({ owner, threadId }, path) => (await getFile.call(owner, { threadId, path })).content.toString();
const paths = async ({ owner, threadId }) => (await listFiles.call(owner, { threadId })).items.map(({ path }) => path);

test.each([
  "../x",
  "a/../../x",
  "/etc/passwd",
  ".",
  "a/",
  "",
  "a\u0000b",
  ".results",
  "./.results/x",
  "a/../.results\\x",
])("the path %j is refused, and nothing is saved", async (path) => {
  const world = await openWorld();
  await expect(world.upload(path, "x")).rejects.toMatchObject({ code: "invalid_input" });
  expect([await world.events(), await world.service.db.blob.count()]).toEqual([[], 0]);
});

test("a file and a folder cannot share a name", async () => {
  const world = await openWorld();
  await world.upload("a/b", "x");
  await expect(world.upload("a", "y")).rejects.toThrow('"a" is a folder');
  await expect(world.upload("a/b/c", "y")).rejects.toThrow('"a/b" is a file');
  await world.upload("a/b2", "x");
  expect([await paths(world), await world.service.db.blob.count()]).toEqual([["a/b", "a/b2"], 1]);
});

test("a change can be read back at once, while its event still waits for the lease holder", async () => {
  const world = await openWorld();
  await world.upload("old.txt", "Old");
  await takeLease(world.service, world.threadId);
  await world.upload("new.txt", "New");
  await deleteFile.call(world.owner, { threadId: world.threadId, path: "old.txt" });
  expect([await paths(world), await read(world, "./new.txt")]).toEqual([["new.txt"], "New"]);
  expect(await world.events()).toHaveLength(1);
});

test("the tools' writes, edits, moves and deletions reach the workspace", async () => {
  const world = await openWorld();
  await world.startWorker();
  await world.upload("gone.txt", "x");
  world.mock.script(
    calls("write_file", { path: "a.txt", content: "one" }),
    calls("edit_file", { path: "a.txt", old_text: "one", new_text: "two" }),
    calls("move_file", { from: "a.txt", to: "done/b.txt" }),
    calls("delete_file", { path: "gone.txt" }),
    says("Done."),
  );
  await world.settled(await world.send("Go"));
  expect([await paths(world), await read(world, "done/b.txt")]).toEqual([["done/b.txt"], "two"]);
});

test("content that two threads share lives until the last of them is deleted", async () => {
  const world = await openWorld();
  const { owner } = world;
  const { id: threadId } = await createThread.call(owner, { agent: "helper" });
  await world.upload("a.txt", "Shared");
  await putFile.call(owner, { threadId, path: "b.txt", content: Buffer.from("Shared") });
  await deleteThread.call(owner, { threadId: world.threadId });
  expect(await read({ owner, threadId }, "b.txt")).toBe("Shared");
  await deleteThread.call(owner, { threadId });
  expect(await world.service.db.blob.count()).toBe(0);
});

test("a preview decodes text and does not try with anything else", async () => {
  const { owner, threadId } = await openWorld();
  async function preview(content) {
    await putFile.call(owner, { threadId, path: "f", content });
    return previewFile.call(owner, { threadId, path: "f" });
  }
  expect(await preview(Buffer.from("\ufeffGrüße", "utf16le"))).toMatchObject({ text: "Grüße", cut: false });
  expect(await preview(Buffer.from("89504e470d0a1a0a0000000d49484452", "hex"))).toMatchObject({ text: null });
  expect(await preview(Buffer.alloc(200_001, "x"))).toMatchObject({ bytes: 200_001, cut: true });
});

test("a saved result can be read and deleted", async () => {
  const world = await openWorld();
  const { owner, threadId, service } = world;
  await world.upload(".results-old", "Saved");
  await service.db.file.updateMany({ data: { path: ".results/1.txt" } });
  expect(await read(world, ".results/1.txt")).toBe("Saved");
  await deleteFile.call(owner, { threadId, path: ".results/1.txt" });
  expect(await paths(world)).toEqual([]);
});

test("content comes back whole, wherever its slices end", async () => {
  const { owner, threadId } = await openWorld();
  for (const bytes of [0, workspaceLimits.sliceBytes, 2 * workspaceLimits.sliceBytes + 1]) {
    const content = randomBytes(bytes);
    await putFile.call(owner, { threadId, path: "f", content });
    expect(content.equals((await getFile.call(owner, { threadId, path: "f" })).content)).toBe(true);
  }
});

test("old versions count towards a workspace's room, and uploads at once cannot overfill it", async () => {
  const world = await openWorld();
  const { service, threadId } = world;
  function save(text) {
    const { sha256, content } = fileWrite("f", Buffer.from(text));
    return saveBlobs(service, { kind: "thread", id: threadId }, new Map([[sha256, content]]), 12);
  }
  await world.upload("f", "old!");
  await world.upload("f", "new!");
  const results = await Promise.allSettled(["aaaa", "bbbb", "cccc", "dddd"].map(save));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual(["too_large", "too_large", "too_large"]);
  await save("old!");
  expect(await service.db.blob.count()).toBe(3);
});

test("deleting a thread during an upload leaves no content behind", async () => {
  const world = await openWorld();
  const { owner, threadId, service } = world;
  async function waiting() {
    const sql = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'";
    return (await service.pool.query(sql)).rowCount;
  }
  // An open insert of the same hash holds the upload in the middle of its statement.
  const blocker = await service.pool.connect();
  await blocker.query("BEGIN");
  await blocker.query("INSERT INTO blobs (sha256, content) VALUES ($1, 'x')", [
    fileWrite("f", Buffer.from("x")).sha256,
  ]);
  const upload = world.upload("f", "x").catch((error) => error.code);
  await expect.poll(waiting).toBe(1);
  const deletion = deleteThread.call(owner, { threadId });
  await expect.poll(waiting).toBe(2);
  await blocker.query("ROLLBACK");
  blocker.release();
  await deletion;
  expect([await upload, await service.db.blob.count()]).toEqual(["not_found", 0]);
});

test("uploads that wait for one thread leave the connections free for others", async () => {
  const world = await openWorld();
  const { owner, service } = world;
  const blocker = await service.pool.connect();
  await blocker.query("BEGIN; SELECT FROM journals FOR UPDATE");
  const uploads = Promise.all(Array.from({ length: 40 }, (_, n) => world.upload(`${n}.txt`, `${n}`)));
  await expect.poll(() => service.db.blob.count()).toBe(1);

  const { id: threadId } = await createThread.call(owner, { agent: "helper" });
  await putFile.call(owner, { threadId, path: "other.txt", content: Buffer.from("Other") });
  await blocker.query("COMMIT");
  blocker.release();
  await uploads;
  expect(await paths(world)).toHaveLength(40);
});
