import { NotSent } from "@roundtrip/harness";
import { notLoadedMessage } from "@roundtrip/tools";
import type { Send } from "./outbound-send";
import { type ProxyServer, readOutboundSettings, readProxyHeaders } from "./outbound-settings";
import { plainFetch } from "./plain-fetch";

/** Every request that leaves the service goes through this, `modelFetch`, `connectorFetch` or `webNetwork`. */
export const outboundFetch = openOnFirstUse();

export const modelFetch = openOnFirstUse(plainFetch);

/** With connections of its own: an action must not go out on an idle one that a provider at its origin left open. */
export const connectorFetch = openOnFirstUse();

/** Like the trusted certificates, proxies belong to a process. */
function openOnFirstUse(send?: Send): typeof fetch {
  let opened: typeof fetch | undefined;
  return async (url, init) => {
    opened ??= openOutbound(process.env, send);
    return opened(url, init);
  };
}

/** The headers that this process shows to its proxies. */
export function proxyHeaders(): ProxyServer["headers"][] {
  return readProxyHeaders(process.env);
}

/**
 * A `fetch` that honours the proxy variables in `env`, which Node 20's own does not. It takes an address, not a `Request`,
 * and throws `NotSent` if the target cannot have received anything.
 */
export function openOutbound(env: Record<string, string | undefined>, send?: Send): typeof fetch {
  const settings = readOutboundSettings(env);
  let sender: typeof fetch | undefined;
  return async (address, init) => {
    if (!sender) {
      const { openSender } = await import("./outbound-send").catch(notLoaded);
      sender ??= openSender(settings, send);
    }
    return sender(address, init);
  };
}

function notLoaded(): never {
  throw new NotSent(notLoadedMessage, true);
}
