import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { onTestFinished } from "vitest";

/** Stands between a process and its server, so that a test can take the server away from that process alone. */
export interface Relay {
  url: string;
  /** Breaks every connection, and refuses new ones. */
  cut(): void;
  /** Leaves every connection open and passes nothing on. */
  silence(): void;
  mend(): void;
}

export async function startRelay(serverUrl: string): Promise<Relay> {
  const url = new URL(serverUrl);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  let state: "open" | "cut" | "silent" = "open";

  function pass(from: Socket, to: Socket): void {
    sockets.add(from);
    from.on("data", (bytes) => to.write(bytes)).on("error", () => {});
    from.on("close", () => sockets.delete(from) && to.destroy());
    if (state === "silent") from.pause();
  }
  const server = createServer((near) => {
    if (state === "cut") return void near.resetAndDestroy();
    const far = connect(target);
    pass(near, far);
    pass(far, near);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url.port = String((server.address() as AddressInfo).port);

  const enter = (next: typeof state, method: "destroy" | "pause" | "resume") => (): void => {
    state = next;
    for (const socket of sockets) socket[method]();
  };
  const relay = { cut: enter("cut", "destroy"), silence: enter("silent", "pause"), mend: enter("open", "resume") };
  onTestFinished(() => {
    relay.cut();
    server.close();
  });
  return { url: url.href, ...relay };
}
