import { waitUntil } from "../../apps/cli/src/processes/wait";
import { limits } from "./limits";

/** Resolves once `check` holds. `what` completes the sentence "Gave up waiting for". */
export async function waitFor(
  what: string,
  check: () => boolean | Promise<boolean>,
  signal: AbortSignal,
): Promise<void> {
  if (!(await waitUntil(check, limits.waitMs, signal))) {
    throw new Error(`Gave up waiting for ${what} after ${limits.waitMs / 1000} s.`);
  }
}
