import type { TestProject } from "vitest/node";
import { startRedis } from "../../packages/testkit/src/redis";

/** Starts one Redis for a whole test project, whose services then use it for the queue and the bus. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const redis = await startRedis();
  project.provide("testRedisUrl", redis.url);
  return redis.stop;
}
