import { NotSent } from "@roundtrip/harness";
import { type RequestInit, fetch as wholeFetch } from "undici";
import { abandoned, refusalBy, targetUnreachable } from "./outbound-failure";
import { openRoutes, relay } from "./outbound-routes";
import type { OutboundSettings } from "./outbound-settings";
import type { PlainInit } from "./plain-fetch";

export type Send = (target: URL, init: PlainInit) => Promise<unknown>;

const standardFetch: Send = (target, init) => wholeFetch(target, init as RequestInit);

/** Sends by the routes that `settings` give, and tells a request that was never written from one that may have been. */
export function openSender(settings: OutboundSettings, send = standardFetch): typeof fetch {
  const routes = openRoutes(settings);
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
