import { Server } from "node:http";
import { Server as NetServer } from "node:net";
import { drainOnClose } from "./drain";
import { pendingConnectionsMax } from "./limits";

// Loaded into the web process ahead of Next, which has no settings for this.
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  drainOnClose(this);
  // With Node's default backlog of 511, the system resets some connections when a script opens a few thousand at once.
  const isPortAndHost = args.length === 2 && typeof args[0] === "number" && typeof args[1] === "string";
  return Reflect.apply(NetServer.prototype.listen, this, isPortAndHost ? [...args, pendingConnectionsMax] : args);
};
