import { once } from "node:events";
import { type AddressInfo, connect, type Server, type Socket } from "node:net";
import type { Duplex } from "node:stream";

export interface Listener {
  port: number;
  /** Drops the open connections too. */
  close(): Promise<void>;
}

export async function listenOnLoopback(server: Server): Promise<Listener> {
  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    port: (server.address() as AddressInfo).port,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}

/** Joins a connection to a loopback port, until either side closes. */
export function splice(near: Duplex, port: number): void {
  const far = connect(port, "127.0.0.1");
  near.on("error", () => {}).on("close", () => far.destroy());
  far.on("error", () => near.destroy());
  near.pipe(far).pipe(near);
}
