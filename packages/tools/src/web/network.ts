import { lookup } from "node:dns/promises";
import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { limits } from "../limits";

/** All the ways in which the web tools leave the process. */
export interface WebNetwork {
  /** Empty if the name cannot be looked up. Throws when `signal` aborts. */
  resolve(name: string, signal: AbortSignal): Promise<string[]>;
  /** Connects to one of these addresses, and looks nothing up. */
  dial(addresses: readonly string[], port: number, signal: AbortSignal): Promise<Socket>;
  /** A `fetch` through the proxy that this address must use, if there is one. */
  proxyFor(url: URL): typeof fetch | undefined;
}

export const systemNetwork: Omit<WebNetwork, "proxyFor"> = { resolve, dial };

async function resolve(name: string, signal: AbortSignal): Promise<string[]> {
  signal.throwIfAborted();
  // The system's resolver knows the hosts file, but cannot be cancelled, so it is only left behind.
  const found = await Promise.race([lookup(name, { all: true }).catch(() => []), once(signal, "abort")]);
  signal.throwIfAborted();
  return found.map(({ address }) => address);
}

async function dial(addresses: readonly string[], port: number, signal: AbortSignal): Promise<Socket> {
  const found = addresses.map((address) => ({ address, family: isIP(address) }));
  // Node tries several addresses in turn only for a name, so it gets one whose lookup is already answered.
  const socket = connect({
    host: "checked.invalid",
    lookup: (_name, _options, done) => process.nextTick(done, null, found),
    autoSelectFamily: true,
    autoSelectFamilyAttemptTimeout: limits.webAttemptMs,
    port,
    signal,
  });
  await once(socket, "connect");
  return socket;
}
