import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { zipSync } from "fflate";
import pg from "pg";
import { nameOf, pathOf } from "./corpus";
import { cpuMs, times } from "./meters";
import type { Stage } from "./stage";

export interface Job {
  prompt: string;
  /** Which of the texts it will read. */
  files: number[];
}

export interface Contender {
  name: string;
  databaseUrl: string;
  /** Does all that is not timed. What it returns starts the jobs together, and resolves when all are done. */
  prepare(jobs: Job[], answered: Promise<unknown>): Promise<() => Promise<void>>;
  /** The processor time of its Node processes so far. */
  cpuMs(): number;
  close(): Promise<void>;
}

export const product = "Roundtrip";
export const peerNames = ["floor", "AI SDK", "LangGraph"];

/** The product and the peers, all on the product's Postgres server. */
export async function withContenders<T>(
  stage: Stage,
  texts: string[],
  work: (contenders: Contender[]) => Promise<T>,
  peers = process.env.BENCH_PEERS?.split(",").filter(Boolean) ?? peerNames,
): Promise<T> {
  const contenders = [productOn(stage, texts)];
  try {
    for (const name of peers) contenders.push(await startPeer(stage, name, texts));
    return await work(contenders);
  } finally {
    await Promise.all(contenders.map((contender) => contender.close()));
  }
}

export function productOn(stage: Stage, texts: string[]): Contender {
  return {
    name: product,
    databaseUrl: stage.product.databaseUrl,
    async prepare(jobs, answered) {
      const threads = await times(jobs.length, 4, async (n) => {
        const id = await stage.person(n).newThread();
        const files = jobs[n]?.files.map((index) => [nameOf(index), Buffer.from(texts[index] ?? "")]) ?? [];
        await stage
          .person(n)
          .call("PUT", `/threads/${id}/files/texts.zip`, zipSync(Object.fromEntries(files), { level: 0 }));
        await stage.person(n).call("POST", `/threads/${id}/unpack`, { path: "texts.zip" });
        return id;
      });
      return async () => {
        await Promise.all(jobs.map(({ prompt }, n) => stage.person(n).send(threads[n] ?? "", prompt)));
        await answered;
        await stage.runsOver();
      };
    },
    cpuMs: () => cpuMs(stage.pids.web) + cpuMs(stage.pids.worker),
    close: async () => {},
  };
}

async function startPeer(stage: Stage, name: string, texts: string[]): Promise<Contender> {
  const databaseUrl = await databaseWith(stage, name.replace(" ", "_").toLowerCase(), texts);
  // With nothing of this machine's environment, so that no SDK finds a key, an address or a tracer there.
  const env = { DATABASE_URL: databaseUrl, NODE_ENV: "production" };
  const child = fork(new URL("../peers/main.ts", import.meta.url), [name, stage.model.url], { env });
  await answerOf(child);
  return {
    ...{ name, databaseUrl },
    prepare: async (jobs) => () => {
      child.send(jobs.map(({ prompt }) => prompt));
      return answerOf(child);
    },
    cpuMs: () => cpuMs(child.pid ?? 0),
    close: async () => void (child.kill() && (await once(child, "exit"))),
  };
}

function answerOf(child: ChildProcess): Promise<void> {
  return new Promise((resolve, reject) => {
    const fail = (): void => reject(new Error("A peer ended early; its own output names the cause."));
    child.once("exit", fail).once("message", () => resolve(void child.off("exit", fail)));
  });
}

async function databaseWith(stage: Stage, name: string, texts: string[]): Promise<string> {
  await stage.pool.query(`CREATE DATABASE ${name} TEMPLATE template0`);
  const { href } = new URL(name, stage.product.databaseUrl);
  const client = new pg.Client(href);
  await client.connect();
  await client.query("CREATE TABLE files (path text PRIMARY KEY, content text)");
  await client.query("INSERT INTO files SELECT * FROM unnest($1::text[], $2::text[])", [
    texts.map((_, n) => pathOf(n)),
    texts,
  ]);
  await client.end();
  return href;
}
