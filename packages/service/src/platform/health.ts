import { limits } from "../limits";
import { unavailable } from "./errors";
import { isOutage } from "./outage";
import type { Service } from "./service";
import { settlesWithin } from "./waiting";

/**
 * Waits for `work`, and throws `unavailable` if the database is away. One that has frozen or been cut off reports no
 * error, so slow work sets off a probe. Work that is given up on may still take effect.
 */
export async function unlessAway<T>({ databaseAnswers, log }: Service, work: Promise<T>): Promise<T> {
  try {
    while (!(await settlesWithin(work, limits.suspicionMs))) {
      if (await Promise.race([work.then(() => true), databaseAnswers()])) continue;
      throw Object.assign(new Error("Postgres does not answer"), { code: "ETIMEDOUT" });
    }
    return await work;
  } catch (err) {
    if (!isOutage(err)) throw err;
    log.warn({ err }, "A request was refused because the database is away");
    throw unavailable("database");
  }
}

export async function checkDatabase(service: Service): Promise<void> {
  await check(service, "database", service.pool.query("SELECT 1"));
}

export async function checkHealth(service: Service): Promise<void> {
  await checkDatabase(service);
  await check(service, "queue", service.queue.ping());
}

/** Whatever keeps a part from answering so simple a question, it is of no use. */
function check(service: Service, part: "database" | "queue", answer: Promise<unknown>): Promise<unknown> {
  const checked = answer.catch((err: unknown) => {
    service.log.warn({ err }, "The health check failed");
    throw unavailable(part);
  });
  return unlessAway(service, checked);
}
