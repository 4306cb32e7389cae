import type { BackendFactory, IQueueBackend } from "bullmq";

/** The seam between Redis and Postgres: all that the queue and the bus need from either. */
export interface Transport {
  /** Resolves with what BullMQ's classes are built on, or rejects if the server is away. */
  queueBackend(): Promise<BackendFactory<IQueueBackend, unknown>>;
  /** Throws `unavailable` if the server is known to be away. */
  requireReachable(): Promise<void>;
  publish(topic: string, message: string): Promise<void>;
  /** Opens a connection that receives messages, and reopens it whenever it is lost. */
  listen(audience: Audience): Receiver;
  close(): Promise<void>;
}

export interface Audience {
  topics(): string[];
  deliver(topic: string, message: string): void;
  /** Messages arrive again, after a time in which they did not. */
  reconnected(): void;
}

export interface Receiver {
  /** Resolves once the topic's messages can arrive, or the server has turned out to be away. */
  add(topic: string): Promise<void>;
  remove(topic: string): void;
  close(): Promise<void>;
}
