import { Server } from "node:http";
import { Server as NetServer } from "node:net";
import { pendingConnectionsMax } from "./limits";

// Loaded into the web process ahead of Next, which has no setting for this. With Node's default backlog of 511, the
// system resets some connections when a script opens a few thousand at once.
Server.prototype.listen = function (this: Server, ...args: unknown[]): Server {
  const isPortAndHost = args.length === 2 && typeof args[0] === "number" && typeof args[1] === "string";
  return Reflect.apply(NetServer.prototype.listen, this, isPortAndHost ? [...args, pendingConnectionsMax] : args);
};
