import type { Logger } from "pino";
import type { Audience, Receiver, Transport } from "./transport/transport";

/**
 * Fast, lossy messages between processes, by topic. Nothing depends on a message arriving: whatever it announces is
 * in Postgres too, and its reader also polls. Neither method fails or waits long while the server is away.
 */
export interface Bus {
  publish(topic: string, message: string): Promise<void>;
  /**
   * Resolves, once messages can arrive, with a function that ends the subscription. After a lost connection the
   * listener is handed an empty message, which stands for whatever it missed.
   */
  subscribe(topic: string, listener: (message: string) => void): Promise<() => void>;
  close(): Promise<void>;
}

/** A process opens its listening connection when it first subscribes. */
export function openBus(transport: Transport, log: Logger): Bus {
  const listeners = new Map<string, Set<(message: string) => void>>();
  let receiver: Receiver | undefined;
  let closed = false;

  const audience: Audience = {
    topics: () => [...listeners.keys()],
    deliver(topic, message) {
      for (const listener of listeners.get(topic) ?? []) {
        try {
          listener(message);
        } catch (err) {
          // Thrown into the driver, it would end the process.
          log.error({ err, topic }, "A message could not be handled");
        }
      }
    },
    reconnected() {
      for (const topic of audience.topics()) audience.deliver(topic, "");
    },
  };

  return {
    async publish(topic, message) {
      if (closed) return;
      await transport.publish(topic, message).catch((err: unknown) => log.warn({ err }, "The bus dropped a message"));
    },
    async subscribe(topic, listener) {
      const set = listeners.get(topic) ?? new Set();
      listeners.set(topic, set.add(listener));
      if (!closed) receiver ??= transport.listen(audience);
      await receiver?.add(topic);
      return () => {
        if (!set.delete(listener) || set.size > 0) return;
        listeners.delete(topic);
        receiver?.remove(topic);
      };
    },
    async close() {
      closed = true;
      await receiver?.close();
    },
  };
}
