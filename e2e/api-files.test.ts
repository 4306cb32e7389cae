import { randomBytes } from "node:crypto";
import { PassThrough, Readable } from "node:stream";
import { parse as parseDisposition } from "content-disposition";
import { beforeEach, expect, test } from "vitest";
import { clientOf, failure, useWorld } from "./api-fixtures";

const world = useWorld();
const megabyte = 1024 * 1024;
let threadId: string;

beforeEach(async () => {
  threadId = await world.member.newThread();
});

function file(method, path, init = {}) {
  return world.member.send(method, `/threads/${threadId}/files/${path}`, init);
}

async function listed() {
  return (await world.member.json("GET", `/threads/${threadId}/files`)).items.map(({ path }) => path);
}

test("a file is stored byte for byte, overwritten and deleted", async () => {
  for (const body of [randomBytes(100_000), Buffer.alloc(0)]) {
    expect((await file("PUT", "a/b/c.bin", { body })).status).toBe(200);
    expect(Buffer.from(await (await file("GET", "a/b/c.bin")).arrayBuffer())).toEqual(body);
  }
  expect(await listed()).toEqual(["a/b/c.bin"]);
  expect((await file("DELETE", "a/b/c.bin")).status).toBe(200);
  expect(await failure(file("GET", "a/b/c.bin"))).toMatch(/^404 not_found/);
  expect(await listed()).toEqual([]);
});

test.each(["請求書 2026.csv", "отчёт 🧾.txt", "café.txt", '50% "off"; a+b #1?.txt', "%2e%2e", "%41.txt"])(
  "the name %j survives upload, listing and download",
  async (name) => {
    await file("PUT", `in/${encodeURIComponent(name)}`, { body: "x" });
    expect(await listed()).toEqual([`in/${name}`]);
    const { headers } = await file("GET", encodeURIComponent(`in/${name}`));
    expect(parseDisposition(headers.get("content-disposition")).parameters.filename).toBe(name);
    expect(headers.get("content-disposition")).toMatch(/^[ -~]+$/);
  },
);

test.each([
  ["page.html", "application/octet-stream"],
  ["drawing.svg", "application/octet-stream"],
  ["photo.JPG", "image/jpeg"],
  ["chart.png", "image/png"],
])("a browser cannot run %s in our origin", async (name, type) => {
  await file("PUT", name, { body: "<h1>Hello</h1>", headers: { "content-type": "text/html" } });
  expect(Object.fromEntries((await file("GET", name)).headers)).toMatchObject({
    "content-type": type,
    "content-disposition": expect.stringMatching(/^attachment/),
    "content-security-policy": expect.stringMatching(/^sandbox;/),
    "x-content-type-options": "nosniff",
    "cache-control": "no-store",
  });
});

test.each([
  "../x",
  "%2e%2e/x",
  "%2e%2e%2Fx",
  "a%2F..%2F..%2Fx",
  "..%5Cx",
  "%2Fx",
  "a%00b",
  "a%0Ab",
  "..",
  "%2e%2e",
  ".",
])("the path %s is refused, and the thread is left alone", async (path) => {
  for (const method of ["PUT", "GET", "DELETE"]) {
    expect(await failure(file(method, path))).toMatch(/^40[04] /);
    expect(await failure(world.member.sendVerbatim(method, `/threads/${threadId}/files/${path}`))).toMatch(/^40[04] /);
  }
  expect(await listed()).toEqual([]);
});

test("a file and a folder cannot share a name", async () => {
  await file("PUT", "a/b", { body: "x" });
  for (const path of ["a", "a/b/c"]) expect(await failure(file("PUT", path, { body: "x" }))).toMatch(/^409 conflict/);
  expect(await listed()).toEqual(["a/b"]);
});

test("50 MB fit; one byte more is refused, with or without a declared length, and the old file stays", async () => {
  const body = Buffer.alloc(50 * megabyte, "roundtrip");
  expect((await file("PUT", "big", { body })).status).toBe(200);
  const declared = { body: Buffer.alloc(body.length + 1) };
  const streamed = (...chunks) => ({ body: Readable.toWeb(Readable.from(chunks)), duplex: "half" });
  for (const init of [declared, streamed(body, Buffer.of(0)), streamed(body, body)]) {
    expect(await failure(file("PUT", "big", init))).toMatch(/^413 too_large.*50 MB/);
  }
  expect(body.equals(Buffer.from(await (await file("GET", "big")).arrayBuffer()))).toBe(true);
});

test("files uploaded at once all arrive, and are listed page by page", async () => {
  const names = Array.from({ length: 120 }, (_, n) => `many/${n}.txt`);
  const replies = await Promise.all(names.map((name) => file("PUT", name, { body: name })));
  expect(replies.map(({ status }) => status)).toEqual(names.map(() => 200));
  const found = [];
  for (let cursor = ""; cursor !== null; ) {
    const page = await world.member.json(
      "GET",
      `/threads/${threadId}/files?${new URLSearchParams({ cursor, limit: "50" })}`,
    );
    found.push(...page.items.map(({ path }) => path));
    cursor = page.nextCursor;
  }
  expect(found.sort()).toEqual(names.sort());
});

test("an upload is refused if its token is revoked while it is on its way", async () => {
  const { member, product } = world;
  const sender = clientOf(product.url, { authorization: `Bearer ${await product.token("member@example.com")}` });
  const newest = async () => (await member.json("GET", "/tokens")).items[0];
  const body = new PassThrough();
  body.write("begun");
  const path = `/threads/${threadId}/files/late.txt`;
  const upload = sender.send("PUT", path, { body, duplex: "half" });
  await expect.poll(async () => (await newest()).lastUsedAt).not.toBeNull();

  await member.json("DELETE", `/tokens/${(await newest()).id}`);
  body.end();
  expect((await upload).status).toBe(401);
  expect((await member.send("GET", path)).status).toBe(404);
});
