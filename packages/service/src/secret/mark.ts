import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { deriveKey } from "../platform/crypto";
import type { Db, Service } from "../platform/service";

export function markOf(secret: string): string {
  return deriveKey(secret, "mark").toString("base64url");
}

/** Whether the database was set up with this secret, or last changed to it. Any secret fits one that is not set up. */
export async function isRightSecret(db: Db, secret: string): Promise<boolean> {
  const stored = (await db.installation.findFirst())?.secretMark;
  return !stored || stored === markOf(secret);
}

/** Makes this process's secret the right one, because the former is lost. What that one encrypted must be entered again. */
export function adoptSecret(service: Service): Promise<"adopted" | "unchanged"> {
  const { secret } = service.settings;
  return configure(service, async (tx) => {
    if (await isRightSecret(tx, secret)) return "unchanged";
    await tx.installation.updateMany({ data: { secretMark: markOf(secret) } });
    await audit(tx, "command line", { action: "secret.replaced", subject: "ROUNDTRIP_SECRET" });
    return "adopted";
  });
}
