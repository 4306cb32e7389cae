import { z } from "zod";
import { configure } from "../config/transaction";
import { limits } from "../limits";
import { announceAccessChange } from "../platform/access-changes";
import { ServiceError } from "../platform/errors";
import { Role } from "../platform/generated/enums";
import { operation } from "../platform/operation";
import { passwordsAllowed } from "../sign-in/passwords";
import { currentPasswordAllowance, guess } from "./guesses";
import { requirePasswords } from "./links";
import { userByEmail } from "./lookup";
import { hashPassword, verifyPassword } from "./passwords";
import { Password } from "./schema";
import { storePassword } from "./store";

const Standing = z.object({ email: z.string(), role: z.enum(Role), groups: z.array(z.string()) });

export const me = operation({
  access: "member",
  input: z.void(),
  output: Standing.extend({ id: z.string() }),
  run: async ({ person: { id, email, role, groups } }) => ({ id, email, role, groups }),
});

export const getAccount = operation({
  access: "member",
  input: z.void(),
  output: Standing.extend({ hasPassword: z.boolean(), passwordsAllowed: z.boolean() }),
  async run({ service: { db }, person }) {
    const { email, role, groups, passwordHash } = await userByEmail(db, person.email);
    return { email, role, groups, hasPassword: passwordHash !== null, passwordsAllowed: await passwordsAllowed(db) };
  },
});

function wrongPassword(): ServiceError {
  return new ServiceError(
    "forbidden",
    "That is not your current password. If you have lost it, ask an admin for a reset link.",
  );
}

/** Ends the person's other sign-ins. Their tokens stay. */
export const changePassword = operation({
  access: "member",
  input: z.object({ current: z.string().max(limits.passwordCharsMax), password: Password }),
  async run({ service, person }, { current, password }): Promise<void> {
    await requirePasswords(service.db);
    const user = await userByEmail(service.db, person.email);
    const allowances = [currentPasswordAllowance(user.email)];
    if (!(await guess(service, allowances, () => verifyPassword(current, user.passwordHash)))) throw wrongPassword();
    const passwordHash = await hashPassword(password);
    await configure(service, async (tx) => {
      // A reset that came while the hashes were being worked out must win.
      if ((await userByEmail(tx, user.email)).passwordHash !== user.passwordHash) throw wrongPassword();
      await storePassword(tx, person, user, { passwordHash, keptSignInId: person.signInId });
    });
    await announceAccessChange(service);
  },
});
