import { Failure } from "../failure";
import { run } from "../processes/run";

/** Who Postgres runs as. Empty means ourselves. */
export interface Account {
  uid?: number;
  gid?: number;
}

export function isRoot(): boolean {
  return process.getuid?.() === 0;
}

/** Postgres refuses to run as root, so root lends it an unprivileged account. */
export async function postgresAccount(): Promise<Account> {
  if (!isRoot()) return {};
  for (const name of ["postgres", "nobody"]) {
    try {
      return { uid: Number(await run("id", ["-u", name])), gid: Number(await run("id", ["-g", name])) };
    } catch {
      // No such account here; try the next.
    }
  }
  throw new Failure("Postgres cannot run as root; run Roundtrip as an ordinary user, or set DATABASE_URL.");
}
