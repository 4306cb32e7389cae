import { configure } from "../config/transaction";
import { ServiceError } from "../platform/errors";
import type { Caller } from "../platform/operation";
import type { Db } from "../platform/service";

/**
 * `configure` for an admin's change to people or to how they sign in. Their right is checked again under the lock, or a request that was
 * waiting behind their own demotion or deactivation could undo it.
 */
export function administer<Result>({ service, person }: Caller, change: (tx: Db) => Promise<Result>): Promise<Result> {
  return configure(service, async (tx) => {
    const ousted = { id: person.id, OR: [{ role: { not: "admin" as const } }, { deactivatedAt: { not: null } }] };
    if ((await tx.user.count({ where: ousted })) > 0)
      throw new ServiceError("forbidden", "You are no longer an admin.");
    return change(tx);
  });
}
