import { createRedisBackend } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { unavailable } from "../errors";
import type { RedisAddress } from "./redis-address";
import { openRedisLink, type RedisLink, redisAway } from "./redis-link";
import type { Audience, Receiver, Transport } from "./transport";

/** BullMQ on Redis, and its publish/subscribe. Every key and channel starts with `prefix`. */
export function redisTransport(address: RedisAddress, prefix: string, log: Logger): Transport {
  let link: RedisLink | undefined;
  let closed = false;

  // Opened on first use, so that a command that queues nothing makes no connection.
  async function connected(): Promise<Redis> {
    if (!closed) link ??= openRedisLink(address, log);
    if (link && (await link.isUp())) return link.client;
    throw redisAway();
  }

  return {
    async queueBackend() {
      const where = { connection: await connected(), prefix };
      return (name, options, role) => createRedisBackend(name, { ...options, ...where }, role);
    },
    async requireReachable() {
      await connected().catch(() => {
        throw unavailable("queue");
      });
    },
    async publish(topic, message) {
      await (await connected()).publish(`${prefix}:${topic}`, message);
    },
    listen: (audience) => listen(openRedisLink(address, log), `${prefix}:`, audience, log),
    async close() {
      closed = true;
      link?.close();
    },
  };
}

/** Each topic is a channel, so that a process receives only what it has a reader for. */
function listen({ client, isUp, close }: RedisLink, prefix: string, audience: Audience, log: Logger): Receiver {
  const complain = (err: unknown): void => log.warn({ err }, "The bus could not change its subscriptions");

  async function subscribe(topics: string[]): Promise<void> {
    if (topics.length > 0) await client.subscribe(...topics.map((topic) => prefix + topic)).catch(complain);
  }

  client.on("message", (channel, message) => audience.deliver(channel.slice(prefix.length), message));
  client.once("close", () => client.on("ready", () => subscribe(audience.topics()).then(audience.reconnected)));

  return {
    async add(topic) {
      if (await isUp()) await subscribe([topic]);
    },
    remove(topic) {
      if (client.status === "ready") client.unsubscribe(prefix + topic).catch(complain);
    },
    close: async () => close(),
  };
}
