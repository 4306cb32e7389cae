import { configure, type Outcome } from "../config/transaction";
import { parseInput } from "../platform/operation";
import type { Service } from "../platform/service";
import { allowPasswords } from "../sign-in/passwords";
import { forgetAddresses, forgetGuesses } from "./guesses";
import { issueLink, type Link } from "./links";
import { Email } from "./schema";
import { storeUser } from "./store";

export interface Recovery {
  email: string;
  outcome: Outcome;
  passwordsWereOff: boolean;
  link: Link;
}

/** For the command line: clears whatever could stand between this person and the admin screens. */
export async function recoverAdmin(service: Service, address: string): Promise<Recovery> {
  const email = parseInput(Email, address);
  return configure(service, async (tx) => {
    const groups = (await tx.user.findUnique({ where: { email } }))?.groups ?? [];
    const outcome = await storeUser(tx, "command line", { email, role: "admin", groups, active: true });
    const user = await tx.user.update({ where: { email }, data: { invited: false } });
    await forgetGuesses(tx, email);
    await forgetAddresses(tx);
    const passwordsWereOff = await allowPasswords(tx, "command line");
    return { email, outcome, passwordsWereOff, link: await issueLink(service, tx, "command line", user) };
  });
}
