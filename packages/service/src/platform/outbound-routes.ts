import type { Socket } from "node:net";
import { Agent, buildConnector, type Dispatcher, Pool } from "undici";
import { limits } from "../limits";
import { proxyRefusal, proxyUnreachable } from "./outbound-failure";
import { type OutboundSettings, type ProxyServer, portOf } from "./outbound-settings";

/** Callers set their own deadlines. undici's five minutes would cut a slow reply short of them. */
const timeouts = { headersTimeout: 0, bodyTimeout: 0, connectTimeout: limits.connectMs };

/**
 * Keeps a pool of connections for each origin, direct or through its proxy. undici's own ProxyAgent does not tell a
 * proxy's failure from the target's, and its EnvHttpProxyAgent knows no address ranges.
 */
export function openRoutes({ proxyFor }: OutboundSettings): Dispatcher {
  return new Agent({
    factory(origin) {
      const target = new URL(origin);
      const proxy = proxyFor(target);
      if (!proxy) return new Pool(target, timeouts);
      if (target.protocol === "https:") return new Pool(target, { ...timeouts, connect: tunnel(proxy, target) });
      return forwarded(proxy, target);
    },
  });
}

/** TLS from end to end, inside a connection that the proxy opens on CONNECT. */
function tunnel(proxy: ProxyServer, target: URL): buildConnector.connector {
  const toProxy = poolTo(proxy, { headersTimeout: limits.tunnelMs });
  const secure = buildConnector({ timeout: limits.connectMs });
  const authority = `${target.hostname}:${portOf(target)}`;
  const request = { origin: proxy.url, path: authority, headers: { ...proxy.headers, host: authority } };
  return (options, done) => {
    toProxy.connect(request).then(
      ({ statusCode, socket }) => {
        if (statusCode < 300) return secure({ ...options, httpSocket: socket as Socket }, done);
        socket.on("error", () => {}).destroy();
        done(proxyRefusal(proxy, target, statusCode), null);
      },
      (error: unknown) => done(proxyUnreachable(proxy, error), null),
    );
  };
}

/** Plain HTTP goes to the proxy whole, because most proxies allow CONNECT to port 443 alone. */
function forwarded(proxy: ProxyServer, target: URL): Dispatcher {
  return poolTo(proxy).compose((dispatch) => (request, handler) => {
    const headers = { ...request.headers, ...proxy.headers, host: target.host } as Record<string, string>;
    return dispatch(
      { ...request, path: target.origin + request.path, headers },
      {
        ...relay(handler),
        // Any other status may be the target's own.
        onResponseStart: (controller, status, ...rest) =>
          status === 407
            ? controller.abort(proxyRefusal(proxy, target, status))
            : handler.onResponseStart?.(controller, status, ...rest),
      },
    );
  });
}

function poolTo(proxy: ProxyServer, options: Pool.Options = {}): Pool {
  const dial = buildConnector({ timeout: limits.connectMs });
  const connect: buildConnector.connector = (peer, done) =>
    // undici takes the name from the Host header, and would expect the target's certificate of an https proxy.
    dial({ ...peer, servername: undefined }, (error, socket) =>
      error ? done(proxyUnreachable(proxy, error), null) : done(null, socket),
    );
  return new Pool(proxy.url, { ...timeouts, ...options, connect });
}

/** A handler that passes everything on, to be spread under the callbacks that do more. */
export function relay(handler: Dispatcher.DispatchHandler): Dispatcher.DispatchHandler {
  return {
    onRequestStart: handler.onRequestStart?.bind(handler),
    onResponseStart: handler.onResponseStart?.bind(handler),
    onResponseData: handler.onResponseData?.bind(handler),
    onResponseEnd: handler.onResponseEnd?.bind(handler),
    onResponseError: handler.onResponseError?.bind(handler),
  };
}
