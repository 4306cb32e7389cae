import { createTestDatabase, testRedisUrl, testSecret } from "@roundtrip/testkit/database";
import { builtPrograms } from "@roundtrip/testkit/programs";
import { onTestFinished } from "vitest";
import { type ApplyResult, applyConfig } from "../config/apply";
import { limits } from "../limits";
import type { Caller, Person } from "../platform/operation";
import { openPools } from "../platform/pools";
import { openService, type Service } from "../platform/service";
import { readSettings } from "../platform/settings";
import { borrowDatabase, type LentDatabase, type Wishes } from "./lending-fixture";

export { testSecret };

// A service that lives for one test has no use for slow hashes or for a dozen connections, each of which is a process.
// The tests of the built product have the real figures.
Object.assign(limits, { passwordCost: { N: 2 ** 12, r: 8, p: 1 }, poolConnectionsMax: 5, queueConnectionsMax: 3 });

export interface Installed extends Pick<LentDatabase, "connect"> {
  service: Service;
  stranger: Caller<"anyone">;
  admin: Caller;
  member(...groups: string[]): Caller;
  apply(yaml: string, options?: { env?: Record<string, string>; dryRun?: boolean }): Promise<ApplyResult>;
  /** Every row of configuration as text, with bytes left readable. */
  dump(): Promise<string>;
}

/** For tests: a service on a database of its own, both gone when the test ends. */
export async function emptyService(): Promise<Service> {
  const database = await createTestDatabase();
  onTestFinished(() => database.drop());
  return serviceOn(database.url);
}

export async function serviceOn(databaseUrl: string, secret = testSecret, connect = openPools): Promise<Service> {
  const env = { DATABASE_URL: databaseUrl, ROUNDTRIP_SECRET: secret, ROUNDTRIP_LOG_LEVEL: "silent" };
  const settings = readSettings({ ...env, REDIS_URL: testRedisUrl(), ROUNDTRIP_PROGRAMS_DIR: builtPrograms() });
  const service = await openService(settings, Date.now, connect);
  onTestFinished(() => service.close());
  return service;
}

export async function installed(wishes?: Wishes): Promise<Installed> {
  const { url, connect } = await borrowDatabase(wishes);
  const service = await serviceOn(url, testSecret, connect);
  const caller = (role: Person["role"], groups: string[]): Caller => ({
    service,
    person: { id: crypto.randomUUID(), email: `${role}@example.com`, role, groups },
  });
  return {
    service,
    connect,
    stranger: { service, person: null },
    admin: caller("admin", []),
    member: (...groups) => caller("member", groups),
    apply: (yaml, options) => applyConfig(service, Buffer.from(yaml), { env: {}, ...options }),
    dump: () => dump(service),
  };
}

async function dump({ pool }: Service): Promise<string> {
  const tables = ["users", "api_tokens", "providers", "connectors", "agents", "agent_versions", "rules"];
  const { rows } = await pool.query<{ row: string }>(
    `${tables.map((table) => `SELECT to_json(t)::text AS row FROM ${table} t`).join(" UNION ALL ")} ORDER BY 1`,
  );
  return rows
    .map(({ row }) => row.replace(/\\\\x([0-9a-f]+)/g, (_, hex: string) => Buffer.from(hex, "hex").toString("latin1")))
    .join("\n");
}
