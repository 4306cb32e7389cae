import { randomUUID } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import path from "node:path";
import { expect } from "@playwright/test";
import { listenOnLoopback } from "@roundtrip/testkit/network";
import { type Command, freePort, launch } from "@roundtrip/testkit/product";
import pg from "pg";
import type { Site } from "../site";

/** A piece of network in front of a loopback port. */
async function startRelay(port: number) {
  const sockets = new Set<Socket>();
  const streams = new Set<Socket>();
  const faults = { isCut: false, swallowsStreams: false };
  const listener = await listenOnLoopback(
    createServer((near) => {
      if (faults.isCut) return void near.destroy();
      const far = connect(port, "127.0.0.1");
      sockets.add(near);
      near.on("error", () => {}).on("close", () => far.destroy());
      far.on("error", () => near.destroy());
      near.pipe(far).pipe(near);
      near.on("data", (bytes) => {
        if (!bytes.includes("GET /api/trpc/threads.events")) return;
        streams.add(far);
        if (faults.swallowsStreams) far.unpipe();
      });
    }),
  );
  return {
    ...listener,
    /** How many live streams have been asked for. */
    streams: () => streams.size,
    cut(isCut: boolean) {
      faults.isCut = isCut;
      if (isCut) for (const socket of sockets) socket.destroy();
    },
    /** The streams stay open, but nothing more comes out of them. */
    swallowStreams(swallows: boolean) {
      faults.swallowsStreams = swallows;
      if (swallows) for (const far of streams) far.unpipe();
    },
  };
}

/** A web process with no worker yet, on a new database in `product`'s Postgres, with a relay on either side. */
export async function startRelayedSite(product: Site) {
  const address = new URL(product.databaseUrl);
  address.pathname = `site_${randomUUID().slice(0, 8)}`;
  const admin = new pg.Client(product.databaseUrl);
  await admin.connect();
  await admin.query(`CREATE DATABASE ${address.pathname.slice(1)}`);
  await admin.end();

  const port = await freePort();
  const [network, database] = await Promise.all([startRelay(port), startRelay(Number(address.port))]);
  address.port = String(database.port);
  const env = {
    PORT: String(port),
    DATABASE_URL: address.href,
    ROUNDTRIP_DATA_DIR: product.dataDir,
    ROUNDTRIP_SECRET: "shared by this site's processes",
    ROUNDTRIP_RUNS_PER_PERSON: "1",
  };
  const commands: Command[] = [];
  async function start(only: "web" | "worker"): Promise<Command> {
    const command = launch(["start", "--only", only], env);
    commands.push(command);
    await command.printed(/is ready/);
    return command;
  }

  return {
    url: `http://127.0.0.1:${network.port}`,
    network,
    database,
    start,
    web: await start("web"),
    async apply(config: string) {
      const file = path.join(product.dataDir, `${randomUUID()}.yaml`);
      await writeFile(file, config);
      expect(await launch(["apply", file], env).ended).toMatchObject({ code: 0 });
    },
    async stop() {
      await network.close();
      for (const { child } of commands) child.kill("SIGTERM");
      await Promise.all(commands.map(({ ended }) => ended));
      await database.close();
    },
  };
}
