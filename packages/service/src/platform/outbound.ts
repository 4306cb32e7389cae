import { NotSent } from "@roundtrip/harness";
import { type RequestInit, fetch as send } from "undici";
import { misdirected, targetUnreachable } from "./outbound-failure";
import { openRoutes, relay } from "./outbound-routes";
import { readOutboundSettings } from "./outbound-settings";

let ofThisProcess: typeof fetch | undefined;

/** Every request that leaves the service goes through here. Like the trusted certificates, proxies belong to a process. */
export const outboundFetch: typeof fetch = async (url, init) => {
  ofThisProcess ??= openOutbound(process.env);
  return ofThisProcess(url, init);
};

/**
 * A `fetch` that honours the proxy variables in `env`, which Node 20's own does not. It takes an address, not a `Request`,
 * and throws `NotSent` if the target cannot have received anything.
 */
export function openOutbound(env: Record<string, string | undefined>): typeof fetch {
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
        // Shown a 421, `fetch` would send the request a second time, off the record.
        onResponseStart: (controller, status, ...rest) =>
          status === 421
            ? controller.abort(misdirected(target))
            : handler.onResponseStart?.(controller, status, ...rest),
      });
    });
    try {
      return (await send(target, { ...(init as RequestInit), dispatcher })) as Response;
    } catch (error) {
      if (init?.signal?.aborted) throw error;
      if (!written) throw targetUnreachable(target, error);
      const refusal = NotSent.within(error);
      if (!refusal) throw error;
      // After a redirect, only the second request was turned away.
      throw dispatched > 1 ? new Error(refusal.message) : refusal;
    }
  };
}
