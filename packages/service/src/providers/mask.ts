import { createMask, type Mask } from "@roundtrip/harness";
import type { Db, Service } from "../platform/service";
import { readKey } from "./keys";

/** Masks every credential that the service holds. Inside a transaction, pass it as `db`. */
export async function currentMask(service: Service, db: Db = service.db): Promise<Mask> {
  const { secret } = service.settings;
  const providers = await db.provider.findMany({ select: { name: true, sealedApiKey: true } });
  return createMask([secret, ...providers.flatMap((provider) => readKey(secret, provider) ?? [])]);
}
