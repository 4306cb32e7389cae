import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import pg from "pg";
import { beforeEach, expect, onTestFinished, test } from "vitest";
import { isRoot } from "./account";
import { runningUrl, startEmbedded } from "./embedded";

let dataDir;

beforeEach(async () => {
  const folder = await mkdtemp(path.join(tmpdir(), "roundtrip data "));
  dataDir = folder;
  onTestFinished(() => rm(folder, { recursive: true }));
});

async function start(searchPath = process.env.PATH) {
  const progress = { report: () => {}, signal: new AbortController().signal };
  const database = await startEmbedded({ dataDir, searchPath }, progress);
  onTestFinished(database.close);
  return database;
}

async function query(url, sql) {
  const client = new pg.Client(url);
  try {
    await client.connect();
    return (await client.query(sql)).rows;
  } finally {
    await client.end();
  }
}

test("the data and the address survive a restart", async () => {
  const first = await start();
  await query(first.url, "CREATE TABLE notes AS SELECT lower('ÉTÉ 🙂') AS body");
  await first.close();
  expect(await runningUrl(dataDir)).toBeNull();

  const second = await start();
  expect(await runningUrl(dataDir)).toBe(second.url);
  expect(await query(second.url, "TABLE notes")).toEqual([{ body: "été 🙂" }]);
});

test("the server listens on loopback alone and wants its password", async () => {
  const url = new URL((await start()).url);
  expect(await query(url.href, "SHOW listen_addresses")).toEqual([{ listen_addresses: "127.0.0.1" }]);
  url.password = "wrong";
  await expect(query(url.href, "SELECT 1")).rejects.toThrow("password authentication failed");
});

test("a stale lock whose process id has been reused neither blocks the start nor harms that process", async () => {
  await (await start()).close();
  const bystander = spawn("cat");
  onTestFinished(() => void bystander.kill());
  const cluster = path.join(dataDir, "postgres/cluster");
  await writeFile(path.join(cluster, "postmaster.pid"), `${bystander.pid}\n${cluster}\n`);

  expect(await query((await start()).url, "SELECT 1 AS one")).toEqual([{ one: 1 }]);
  expect(bystander.signalCode).toBeNull();
});

test("data from a major version that is not installed is left alone, and that version is named", async () => {
  await (await start()).close();
  const version = path.join(dataDir, "postgres/cluster/PG_VERSION");
  await writeFile(version, "99\n");
  // With no package manager in sight, nothing is fetched.
  await expect(start("")).rejects.toThrow(
    /^Postgres 99, which wrote this data folder, is not installed; .*DATABASE_URL\.$/,
  );
  expect(await readFile(version, "utf8")).toBe("99\n");
});

test.runIf(isRoot())("as root, a data folder that Postgres cannot enter gets a link to one that it can", async () => {
  dataDir = path.join(dataDir, "behind a private folder");
  await mkdir(dataDir);
  await (await start()).close();
  const home = await realpath(path.join(dataDir, "postgres"));
  onTestFinished(() => rm(home, { recursive: true }));
  expect(path.dirname(home)).toBe("/var/lib/roundtrip-postgres");
  expect(existsSync(path.join(home, "cluster/PG_VERSION"))).toBe(true);
});
