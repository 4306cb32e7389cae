import { readFile } from "node:fs/promises";
import path from "node:path";
import { type Product, type ProductOptions, startProduct } from "@roundtrip/testkit/product";

export type Site = Omit<Product, "apply"> & { apply(config: string): Promise<unknown> };

/**
 * The built product, for tests that are not about its commands. `apply` and `token` do their work in this process, in a
 * twentieth of the time that a command takes to start. Passwords that are applied get a cheap hash.
 */
export async function startSite(options: ProductOptions = {}): Promise<Site> {
  // Not at the top, where listing the browser tests would load it too.
  const [product, { applyConfig, createToken, limits, openService, readSettings }] = await Promise.all([
    startProduct(options),
    import("@roundtrip/service"),
  ]);
  Object.assign(limits, { passwordCost: { N: 2 ** 12, r: 8, p: 1 } });
  const secret = options.env?.ROUNDTRIP_SECRET ?? (await readFile(path.join(product.dataDir, "secret"), "utf8")).trim();
  const env = {
    ROUNDTRIP_URL: product.url,
    ...options.env,
    DATABASE_URL: product.databaseUrl,
    ROUNDTRIP_SECRET: secret,
  };
  const service = await openService(readSettings({ ...env, ROUNDTRIP_LOG_LEVEL: "silent" }));
  return {
    ...product,
    apply: (config) => applyConfig(service, Buffer.from(config), { env: {} }),
    token: (email) => createToken(service, email),
    stop: () => service.close().then(product.stop),
  };
}
