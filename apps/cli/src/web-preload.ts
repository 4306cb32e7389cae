import { type IncomingMessage, Server } from "node:http";
import { Server as NetServer } from "node:net";
import { drainOnClose } from "./drain";
import { pendingConnectionsMax } from "./limits";

/** Next keeps a client's own X-Forwarded-For as it is, and shows routes no socket. */
function appendPeer({ headers, socket }: IncomingMessage): void {
  headers["x-forwarded-for"] = [headers["x-forwarded-for"], socket.remoteAddress ?? "unknown"]
    .filter(Boolean)
    .join(", ");
}

// Loaded into the web process ahead of Next, which has no settings for this.
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  drainOnClose(this);
  this.prependListener("request", appendPeer);
  // With Node's default backlog of 511, the system resets some connections when a script opens a few thousand at once.
  const isPortAndHost = args.length === 2 && typeof args[0] === "number" && typeof args[1] === "string";
  return Reflect.apply(NetServer.prototype.listen, this, isPortAndHost ? [...args, pendingConnectionsMax] : args);
};
