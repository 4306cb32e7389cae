import { startRedis } from "@roundtrip/testkit/redis";
import { expect, test } from "vitest";
import { openLog } from "../log";
import { parseRedisUrl } from "./redis-address";
import { openRedisLink } from "./redis-link";

test("a copy that is reopened after its link has closed does not keep the process alive", async () => {
  const redis = await startRedis();
  await redis.stop();
  const link = openRedisLink(parseRedisUrl(redis.url), openLog("silent"));
  const copy = link.client.duplicate();
  await expect.poll(() => copy.status).toBe("reconnecting");
  link.close();
  await expect(copy.connect()).rejects.toThrow();
  await expect.poll(() => copy.status).toBe("end");
});
