import { NotSent } from "@roundtrip/harness";
import { type RequestInit, fetch as wholeFetch } from "undici";
import { abandoned, refusalBy, targetUnreachable } from "./outbound-failure";
import { openRoutes, relay } from "./outbound-routes";
import { type ProxyServer, readOutboundSettings, readProxyHeaders } from "./outbound-settings";
import { type PlainInit, plainFetch } from "./plain-fetch";

type Send = (target: URL, init: PlainInit) => Promise<unknown>;

const standardFetch: Send = (target, init) => wholeFetch(target, init as RequestInit);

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
export function openOutbound(env: Record<string, string | undefined>, send = standardFetch): typeof fetch {
  const routes = openRoutes(readOutboundSettings(env));
  return async (address, init) => {
    const target = new URL(String(address));
    // Observed, not inferred from error codes: ECONNRESET means "unsent" in a handshake and "perhaps done" after it.
    let dispatched = 0;
    let written = false;
    const dispatcher = routes.compose((dispatch) => (request, handler) => {
      dispatched += 1;
      return dispatch(request, {
        ...relay(handler),
        onRequestStart(controller, context) {
          written = true;
          handler.onRequestStart?.(controller, context);
        },
        onResponseStart(controller, status, ...rest) {
          const refusal = refusalBy(target, status);
          return refusal ? controller.abort(refusal) : handler.onResponseStart?.(controller, status, ...rest);
        },
      });
    });
    try {
      return (await send(target, { ...init, dispatcher })) as Response;
    } catch (error) {
      // An aborted request is not written, even if its connection opens later.
      if (init?.signal?.aborted) throw written ? error : abandoned(target);
      if (!written) throw targetUnreachable(target, error);
      const refusal = NotSent.within(error);
      if (!refusal) throw error;
      // After a redirect, only the second request was turned away.
      throw dispatched > 1 ? new Error(refusal.message) : refusal;
    }
  };
}
