import { readFile } from "node:fs/promises";
import path from "node:path";
import type { Product } from "@roundtrip/testkit/product";

/** Applies configuration from this process. Starting the command for each test would cost a fifth of their time. */
export async function openSharedSite({ url, dataDir, databaseUrl }: Product) {
  // Not at the top, where listing the tests would load it too.
  const { applyConfig, openService, readSettings } = await import("@roundtrip/service");
  const secret = (await readFile(path.join(dataDir, "secret"), "utf8")).trim();
  const env = { DATABASE_URL: databaseUrl, ROUNDTRIP_SECRET: secret, ROUNDTRIP_URL: url };
  const service = await openService(readSettings(env));
  return {
    url,
    apply: (config: string) => applyConfig(service, Buffer.from(config), { env: {} }),
    close: service.close,
  };
}
