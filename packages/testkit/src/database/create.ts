import { randomBytes } from "node:crypto";
import pg from "pg";

export interface TestDatabase {
  name: string;
  url: string;
  /** Deletes the database, ending any session that is still open. */
  drop(): Promise<void>;
}

export const testSecret = "a secret that only tests use";

export async function createDatabase(serverUrl: string, template: string): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await connected(serverUrl, async (client) => {
    const { rows } = await client.query("SHOW server_version_num");
    // Since version 15, the default is to copy page by page through the log, which costs more.
    const strategy = Number(rows[0].server_version_num) >= 150_000 ? "STRATEGY FILE_COPY" : "";
    await client.query(`CREATE DATABASE ${name} TEMPLATE ${pg.escapeIdentifier(template)} ${strategy}`);
  });
  const url = new URL(serverUrl);
  url.pathname = name;
  return {
    name,
    url: url.href,
    drop: () => connected(serverUrl, (client) => client.query(`DROP DATABASE IF EXISTS ${name} WITH (FORCE)`)),
  };
}

async function connected(url: string, use: (client: pg.Client) => Promise<unknown>): Promise<void> {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    await use(client);
  } finally {
    await client.end();
  }
}
