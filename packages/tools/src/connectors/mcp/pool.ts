import { notLoadedMessage } from "../../late-loading";
import { limits } from "../../limits";
import type { Network } from "../http/definition";
import type { Connection } from "./connection";
import { McpFailure, type McpServer } from "./definition";

export interface McpPool {
  /** Connects if need be. If the server has forgotten the session, `work` is run once more on a new one. */
  use<Result>(server: McpServer, work: (connection: Connection) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

interface Slot {
  key: string;
  revision: string;
  opening: Promise<Connection>;
  connection?: Connection;
  users: number;
  idle?: NodeJS.Timeout;
}

export function openMcpPool(network: Network): McpPool {
  const current = new Map<string, Slot>();
  const all = new Set<Slot>();

  function take(server: McpServer): Slot {
    const { key, revision, target } = server;
    const known = current.get(key);
    if (known?.revision === revision && known.connection?.isOpen !== false) return known;
    if (known) retire(known);
    const opening = import("./connection").then(({ connect }) => connect(server, network), notLoaded);
    const slot: Slot = { key, revision, opening, users: 0 };
    slot.opening.then(
      (connection) => {
        slot.connection = connection;
      },
      () => (target.kind === "stdio" ? setTimeout(() => retire(slot), limits.mcpRetryAfterMs).unref() : retire(slot)),
    );
    current.set(key, slot);
    all.add(slot);
    return slot;
  }

  function retire(slot: Slot): void {
    if (current.get(slot.key) === slot) current.delete(slot.key);
    if (slot.users === 0) void end(slot);
  }

  async function end(slot: Slot): Promise<void> {
    clearTimeout(slot.idle);
    await slot.opening.then((connection) => connection.close()).catch(() => {});
    all.delete(slot);
  }

  async function attempt<Result>(
    server: McpServer,
    work: (connection: Connection) => Promise<Result>,
  ): Promise<Result> {
    const slot = take(server);
    slot.users += 1;
    clearTimeout(slot.idle);
    try {
      return await work(await slot.opening);
    } catch (error) {
      if (isExpiry(error)) retire(slot);
      throw error;
    } finally {
      slot.users -= 1;
      if (current.get(slot.key) !== slot) retire(slot);
      else if (slot.users === 0) slot.idle = setTimeout(() => retire(slot), limits.mcpIdleMs).unref();
    }
  }

  return {
    use: (server, work) =>
      attempt(server, work).catch((error: unknown) =>
        isExpiry(error) ? attempt(server, work) : Promise.reject(error),
      ),
    async close() {
      current.clear();
      await Promise.all([...all].map(end));
    },
  };
}

function isExpiry(error: unknown): boolean {
  return error instanceof McpFailure && error.kind === "expired";
}

function notLoaded(): never {
  throw new McpFailure(notLoadedMessage);
}
