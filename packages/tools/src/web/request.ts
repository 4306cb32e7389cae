import { buildConnector, Client, fetch as send } from "undici";
import type { WebNetwork } from "./network";
import { portOf } from "./urls";

export interface Get {
  url: URL;
  accept: string;
  /** Those that the guard has checked. */
  addresses: readonly string[];
  /** Must abort once the response is no longer needed, which closes its connection. */
  signal: AbortSignal;
}

const userAgent = "Mozilla/5.0 (compatible; Roundtrip)";

/** One GET, with no cookies or credentials, that follows no redirect. */
export async function get(network: WebNetwork, { url, accept, addresses, signal }: Get): Promise<Response> {
  signal.throwIfAborted();
  const init = { headers: { accept, "user-agent": userAgent }, redirect: "manual", signal } as const;
  const proxied = network.proxyFor(url);
  if (proxied) return proxied(url, init);

  // A client for each request: a pooled connection could lead to an address that was checked against another list.
  const dispatcher = new Client(url.origin, { connect: pinned(network, { url, addresses, signal }) });
  signal.addEventListener("abort", () => void dispatcher.destroy());
  return (await send(url, { ...init, dispatcher })) as Response;
}

/** Dials the checked addresses instead of the name, which is still what the certificate must be for. */
function pinned(network: WebNetwork, { url, addresses, signal }: Omit<Get, "accept">): buildConnector.connector {
  return (options, done) => {
    network
      .dial(addresses, portOf(url), signal)
      .then((socket) =>
        url.protocol === "https:" ? buildConnector({})({ ...options, httpSocket: socket }, done) : done(null, socket),
      )
      .catch((error: Error) => done(error, null));
  };
}
