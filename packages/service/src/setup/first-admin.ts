import { z } from "zod";
import { audit } from "../audit/record";
import { configure } from "../config/transaction";
import { hashPassword } from "../people/passwords";
import { Email, Password } from "../people/schema";
import { hasAdmin, storeUser } from "../people/store";
import { deriveKey, isSameSecret } from "../platform/crypto";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import type { Service } from "../platform/service";

/** Derived, not stored, so that every process agrees on it. Null once an admin exists. Call `install` first. */
export async function setupToken(service: Service): Promise<string | null> {
  if (await hasAdmin(service.db)) return null;
  const { createdAt } = await service.db.installation.findFirstOrThrow();
  return deriveKey(service.settings.secret, `set-up ${createdAt.toISOString()}`).toString("base64url");
}

export const setupState = operation({
  access: "anyone",
  input: z.void(),
  run: async ({ service }): Promise<{ needsAdmin: boolean }> => ({ needsAdmin: !(await hasAdmin(service.db)) }),
});

function alreadySetUp(): ServiceError {
  return new ServiceError("conflict", "Roundtrip already has an admin. Sign in instead.");
}

export const createFirstAdmin = operation({
  access: "anyone",
  input: z.object({ token: z.string().trim(), email: Email, password: Password }),
  async run({ service }, { token, email, password }): Promise<{ email: string }> {
    const expected = await setupToken(service);
    if (expected === null) throw alreadySetUp();
    if (!isSameSecret(token, expected)) {
      const advice = "Open the whole link that Roundtrip printed when it started.";
      throw new ServiceError("forbidden", `The set-up token is missing or wrong. ${advice}`);
    }
    const passwordHash = await hashPassword(password);
    await configure(service, async (tx) => {
      // Asked again under the lock: another sign-up may have won while the password was being hashed.
      if (await hasAdmin(tx)) throw alreadySetUp();
      await audit(tx, { email }, { action: "setup.completed", subject: email });
      const applied = await tx.user.findUnique({ where: { email } });
      await storeUser(
        tx,
        { email },
        { email, role: "admin", groups: applied?.groups ?? [], active: true, passwordHash },
      );
    });
    return { email };
  },
});
