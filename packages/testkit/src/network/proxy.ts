import { createServer, type IncomingMessage, request } from "node:http";
import { type Listener, listenOnLoopback, splice } from "./listen";

export interface ProxyOptions {
  /** The loopback port behind each HOST:PORT. Any other gets a 403: the proxy looks no name up. */
  routes: Record<string, number>;
  /** USER:PASSWORD. A request without them gets a 407. */
  credentials?: string;
}

export interface MockProxy extends Listener {
  /** The method and target of each request, refused or not. */
  seen: string[];
}

/** A company's forward proxy. Like most, it tunnels to port 443 alone. */
export async function startProxy({ routes, credentials }: ProxyOptions): Promise<MockProxy> {
  const seen: string[] = [];
  const expected = credentials && `Basic ${Buffer.from(credentials).toString("base64")}`;

  function admit({ method, url, headers }: IncomingMessage, authority: string): { port: number } | { status: number } {
    seen.push(`${method} ${url}`);
    if (expected && headers["proxy-authorization"] !== expected) return { status: 407 };
    const port = routes[authority];
    return port && (method !== "CONNECT" || authority.endsWith(":443")) ? { port } : { status: 403 };
  }

  const server = createServer((incoming, response) => {
    const { hostname, port, pathname, search } = new URL(incoming.url ?? "");
    const route = admit(incoming, `${hostname}:${port || 80}`);
    if ("status" in route) return void response.writeHead(route.status).end();
    const { "proxy-authorization": _, ...headers } = incoming.headers;
    const onward = request({ ...route, host: "127.0.0.1", method: incoming.method, path: pathname + search, headers });
    onward.on("response", (reply) => reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers)));
    onward.on("error", () => response.destroy());
    response.on("close", () => onward.destroy());
    incoming.pipe(onward);
  });
  server.on("connect", (incoming, socket) => {
    const route = admit(incoming, incoming.url ?? "");
    if ("status" in route) return void socket.on("error", () => {}).end(`HTTP/1.1 ${route.status} Refused\r\n\r\n`);
    socket.write("HTTP/1.1 200 Connected\r\n\r\n");
    splice(socket, route.port);
  });
  return { ...(await listenOnLoopback(server)), seen };
}
