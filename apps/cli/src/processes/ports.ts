import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";

/** Listens for a moment and returns the port that was bound, which the system picks if `port` is 0. */
export async function tryPort(host: string, port: number): Promise<number> {
  const server = createServer((socket) => socket.destroy()).listen(port, host);
  await once(server, "listening");
  const bound = (server.address() as AddressInfo).port;
  await once(server.close(), "close");
  return bound;
}
