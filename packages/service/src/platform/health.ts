import { ServiceError } from "./errors";
import type { Service } from "./service";

export async function checkHealth({ pool, queue, log }: Service): Promise<void> {
  await Promise.all([pool.query("SELECT 1"), queue.ping()]).catch((err: unknown) => {
    log.warn({ err }, "The health check failed");
    throw new ServiceError("unavailable", "The database or the queue does not answer.");
  });
}
