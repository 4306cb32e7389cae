import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../limits";

// Node's codes, Postgres's for "connection exception", "idle in a transaction for too long" and "shutting down or
// starting up", and Prisma's own.
const outageCode =
  /^(ECONNREFUSED|ECONNRESET|ENOTCONN|ENOTFOUND|EPIPE|ETIMEDOUT|EAI_AGAIN|E\w+UNREACH|08\w{3}|25P03|57P0[123]|P100[128]|P1017)$/;
// The drivers give these no code.
const outageMessages = [
  /^(Connection terminated|Query read timeout|Client .* is not queryable|timeout e(xpired|xceeded))/,
  /^(Connection is closed|Stream isn't writeable|Command (timed out|aborted)|Socket timeout|LOADING|READONLY)/,
];

/** Whether the error says that Postgres or Redis is away, rather than that something is wrong with the query. */
export function isOutage(error: unknown): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { code, originalCode, message, kind, cause, meta, driverAdapterError } = error as Record<string, unknown>;
  return (
    [code, originalCode].some((value) => outageCode.test(String(value))) ||
    outageMessages.some((pattern) => pattern.test(String(message))) ||
    kind === "DatabaseNotReachable" ||
    kind === "ConnectionClosed" ||
    [cause, meta, driverAdapterError].some(isOutage)
  );
}

/**
 * Tries `work` again while the database is away, so that a restart of it does not cost a reply that is being paid for.
 * If another worker has taken the run by then, the fence says so.
 */
export async function despiteOutage<T>(work: () => Promise<T>): Promise<T> {
  const deadline = Date.now() + limits.outageMs;
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!isOutage(error) || Date.now() > deadline) throw error;
      await sleep(limits.outageRetryMs);
    }
  }
}
