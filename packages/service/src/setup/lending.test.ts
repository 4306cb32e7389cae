import { expect, test } from "vitest";
import { installed } from "./fixture";

// Each of these tests looks at what the one before it left.
let left: { url: string; rows: string };

const auditOf = async ({ pool }) => (await pool.query("TABLE audit_entries")).rows;

test("a test fills a new database", async () => {
  const { service, apply, dump } = await installed({ isUnused: true });
  left = { url: service.settings.databaseUrl, rows: (await dump()) + JSON.stringify(await auditOf(service)) };
  await apply("users: [{ email: first@example.com }]");
  expect(JSON.stringify(await auditOf(service))).toContain("first@example.com");
});

test("the next gets it back as it was, with its guards on", async () => {
  const { service, apply, dump } = await installed();
  expect({ url: service.settings.databaseUrl, rows: (await dump()) + JSON.stringify(await auditOf(service)) }).toEqual(
    left,
  );
  await apply("users: [{ email: second@example.com }]");
  await expect(service.pool.query("DELETE FROM audit_entries")).rejects.toThrow("append-only");
  await service.pool.query("CREATE TABLE stray ()");
});

test("one in which a table was made is not lent again", async () => {
  const { service } = await installed();
  expect(service.settings.databaseUrl).not.toBe(left.url);
});
