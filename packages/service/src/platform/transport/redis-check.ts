import type { RedisAddress } from "./redis-address";

/** `tryRedis`, for callers that should not load the Redis client until there is a Redis. */
export async function checkRedis(address: RedisAddress): Promise<void> {
  return (await import("./redis-link")).tryRedis(address);
}
