import { once } from "node:events";
import { expect, test } from "vitest";
import { emptyService } from "../setup/fixture";
import { unlessAway } from "./health";

test("a transaction that Postgres ended because its process stalled is an outage, and a bad query is not", async () => {
  const service = await emptyService();
  const acquired = once(service.pool, "acquire");
  const stalled = service.db.$transaction(async (tx) => {
    const [client] = await acquired;
    const ended = new Promise((resolve) => client.once("error", resolve));
    await tx.$executeRaw`SET LOCAL idle_in_transaction_session_timeout = 1`;
    expect(await unlessAway(service, Promise.reject(await ended)).catch(({ code }) => code)).toBe("unavailable");
    await tx.user.count();
  });
  await expect(unlessAway(service, stalled)).rejects.toMatchObject({ code: "unavailable" });
  await expect(unlessAway(service, service.pool.query("SELECT 1 / 0"))).rejects.toThrow("division by zero");
});
