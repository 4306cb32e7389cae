import { setTimeout as sleep } from "node:timers/promises";
import { checkRedis, isOutage, type Settings } from "@roundtrip/service";
import { errorMessage, Failure, type Progress } from "./failure";
import { serverRetryMs, serverWaitMs } from "./limits";

/** Tries `connect` again for a while if the server is away. A refusal, such as of a password, fails at once. */
export async function waitForServer(name: string, connect: () => Promise<void>, progress: Progress): Promise<void> {
  const deadline = performance.now() + serverWaitMs;
  for (let attempt = 1; ; attempt++) {
    try {
      return await connect();
    } catch (error) {
      if (!isOutage(error) || performance.now() > deadline) throw error;
      if (attempt === 1) progress.report(`Waiting up to ${serverWaitMs / 1000} s for ${name} (${errorMessage(error)})`);
    }
    await sleep(serverRetryMs, undefined, { signal: progress.signal });
  }
}

export async function requireRedis(address: NonNullable<Settings["redis"]>, progress: Progress): Promise<void> {
  await waitForServer("Redis", () => checkRedis(address), progress).catch((error: unknown) => {
    throw new Failure(
      `Cannot connect to Redis (${errorMessage(error)}); correct REDIS_URL, or unset it to keep the queue in Postgres.`,
    );
  });
}
