import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createEmptyDatabase, type TestDatabase } from "@roundtrip/testkit/database";
import { afterEach, beforeEach, expect, test } from "vitest";
import { migrate } from "./migrate";

let database: TestDatabase;
let folder: string;

beforeEach(async () => {
  database = await createEmptyDatabase();
  folder = await mkdtemp(path.join(tmpdir(), "migrations-"));
});

afterEach(async () => {
  await database.drop();
  await rm(folder, { recursive: true });
});

async function write(name, sql) {
  await mkdir(path.join(folder, name), { recursive: true });
  await writeFile(path.join(folder, name, "migration.sql"), sql);
}

test("processes that start together apply each migration once, in order", async () => {
  await write("2_column", "ALTER TABLE notes ADD body text");
  await write("1_table", "CREATE TABLE notes (id int)");
  const results = await Promise.all([1, 2, 3, 4].map(() => migrate(database.url, folder)));
  expect(results.flat()).toEqual(["1_table", "2_column"]);
});

test("a failing migration leaves nothing behind, so its corrected form applies", async () => {
  await write("1_table", "CREATE TABLE notes (id int); SELECT 1 / 0");
  await expect(migrate(database.url, folder)).rejects.toThrow("1_table failed and was rolled back: division by zero");
  await write("1_table", "CREATE TABLE notes (id int)");
  expect(await migrate(database.url, folder)).toEqual(["1_table"]);
});

test("a migration that was edited after it ran is refused", async () => {
  await write("1_table", "CREATE TABLE notes (id int)");
  await migrate(database.url, folder);
  await write("1_table", "CREATE TABLE notes (id bigint)");
  await expect(migrate(database.url, folder)).rejects.toThrow("1_table changed after it was applied");
});

test("an older version refuses a database that a newer one has migrated", async () => {
  await write("1_table", "CREATE TABLE notes (id int)");
  await migrate(database.url, folder);
  await rm(path.join(folder, "1_table"), { recursive: true });
  await expect(migrate(database.url, folder)).rejects.toThrow("run a newer Roundtrip");
});
