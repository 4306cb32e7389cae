import type { Server, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { pollMs, streamGraceMs } from "./limits";

/**
 * Makes `server.close()` wait for the requests in progress and for nothing else. By itself it also waits for
 * connections that have not asked yet, that keep asking, or whose reader has stopped reading an event stream.
 */
export function drainOnClose(server: Server): void {
  const latestResponse = new Map<Socket, ServerResponse | undefined>();
  server.on("connection", (socket) => {
    latestResponse.set(socket, undefined);
    socket.once("close", () => latestResponse.delete(socket));
  });
  server.prependListener("request", ({ socket }, response) => {
    if (latestResponse.has(socket)) latestResponse.set(socket, response);
    if (!server.listening) response.shouldKeepAlive = false;
  });

  function letGo(closingMs: number): void {
    server.closeIdleConnections();
    for (const [socket, response] of latestResponse) {
      if (response) response.shouldKeepAlive = false;
      const isStream = String(response?.getHeader("content-type")).startsWith("text/event-stream");
      if ((isStream || socket.bytesRead === 0) && closingMs >= streamGraceMs) socket.destroy();
    }
  }

  const close = server.close.bind(server);
  server.close = (callback) => {
    const since = performance.now();
    const timer = setInterval(() => letGo(performance.now() - since), pollMs);
    letGo(0);
    return close(callback).once("close", () => clearInterval(timer));
  };
}
