import { recoverAdmin } from "@roundtrip/service";
import { withDatabase, withService } from "../backend";
import type { Context } from "../context";

const outcomes = {
  created: "did not exist, and is now an admin",
  updated: "is now an active admin",
  unchanged: "is an active admin",
};

/** Only the link goes to standard output. */
export async function recover(context: Context, user: string): Promise<void> {
  const { email, outcome, passwordsWereOff, link } = await withDatabase(context, "visit", (variables) =>
    withService(variables, (service) => recoverAdmin(service, user)),
  );
  context.report(`${email} ${outcomes[outcome]}.`);
  if (passwordsWereOff) context.report("Password sign-in was off, and is now on for everyone. See Admin > Sign-in.");
  context.report(`Open this link to choose a password. It works once, until ${link.expiresAt}.`);
  console.log(link.url);
}
