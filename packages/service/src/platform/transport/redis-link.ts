import { Redis, type RedisOptions } from "ioredis";
import type { Logger } from "pino";
import { limits } from "../../limits";
import type { RedisAddress } from "./redis-address";

/** A connection that comes back by itself. While it is down, commands fail at once: none waits, and none is kept. */
export interface RedisLink {
  client: Redis;
  /** Costs no round trip. It only ever waits for the very first attempt to connect. */
  isUp(): Promise<boolean>;
  close(): void;
}

const impatient = {
  enableOfflineQueue: false,
  autoResendUnfulfilledCommands: false,
  autoResubscribe: false,
  // BullMQ insists on this. With no offline queue, there is nothing to retry.
  maxRetriesPerRequest: null,
  connectTimeout: limits.answerMs,
  commandTimeout: limits.answerMs,
  socketTimeout: limits.answerMs,
  disconnectTimeout: 0,
  maxLoadingRetryTime: limits.reconnectMs,
  // After a failover, this connection leads to what is now a replica.
  reconnectOnError: ({ message }: Error) => message.startsWith("READONLY"),
} satisfies RedisOptions;

export function openRedisLink(address: RedisAddress, log: Logger): RedisLink {
  let closed = false;
  const client = new Redis({ ...address, ...impatient, retryStrategy: () => (closed ? null : limits.reconnectMs) });
  const copies = trackCopies(client);
  client.on("error", (cause) => log.warn({ err: redisAway(cause) }, "Redis has no connection"));
  const firstAttempt = new Promise((resolve) => client.once("ready", resolve).once("close", resolve));
  // A server that froze or was cut off closes nothing. Only a question that gets no answer shows it.
  const pulse = setInterval(() => client.ping().catch(() => {}), limits.redisPulseMs).unref();

  return {
    client,
    async isUp() {
      await firstAttempt;
      return client.status === "ready";
    },
    close() {
      closed = true;
      clearInterval(pulse);
      for (const connection of [client, ...copies]) connection.disconnect();
    },
  };
}

/** BullMQ blocks on a copy of the connection. Closed in an outage, it reopens that copy and then forgets it. */
function trackCopies(client: Redis): Redis[] {
  const copies: Redis[] = [];
  const duplicate = client.duplicate.bind(client);
  client.duplicate = (options) => {
    const copy = duplicate(options).on("error", () => {});
    copies.push(copy as Redis);
    return copy;
  };
  return copies;
}

export function redisAway(cause?: unknown): Error {
  return Object.assign(new Error("Redis does not answer", { cause }), { code: "ENOTCONN" });
}

/** Connects, signs in and disconnects. Rejects with the first thing that went wrong, which never holds the password. */
export async function tryRedis(address: RedisAddress): Promise<void> {
  const client = new Redis({ ...address, ...impatient, lazyConnect: true, retryStrategy: null });
  // `connect` only ever says that the connection closed, and passes over a database number that does not exist.
  const failed = new Promise<never>((_, reject) => client.on("error", reject));
  try {
    await Promise.race([failed, client.connect().then(() => client.ping())]);
  } finally {
    client.disconnect();
  }
}
