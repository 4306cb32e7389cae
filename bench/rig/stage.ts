import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { descendantsOf, type Product, startProduct, type Variables } from "@roundtrip/testkit/product";
import pg from "pg";
import { Client } from "./client";
import { cpuMs, until } from "./meters";
import { apiKey, type InstantModel, modelId, startInstantModel } from "./model";

export const instructions = "Read the files that you are asked to, one at a time.";
export const emailOf = (n: number): string => `person-${n}@example.com`;
export const password = "a long password";

const peopleCount = 5;

/** The built product on its own Postgres, with fsync on, and the instant model. */
export interface Stage {
  product: Product;
  model: InstantModel;
  pool: pg.Pool;
  pids: { web: number; worker: number };
  probeFolder: string;
  /** Work is dealt out among a few people, who share one budget. */
  person(n: number): Client;
  /** The processor time that each part has used so far. */
  cpu(): Record<"web" | "worker" | "postgres", number>;
  /** Resolves once no run is queued or running. Throws if one has failed or paused. */
  runsOver(): Promise<void>;
  /** The same, and what workers do afterwards is done too: the sums of money and the search index. */
  atRest(): Promise<void>;
}

function configFor(model: InstantModel): object {
  const onModel = { model: `mock/${modelId}`, instructions, limits: { requests: 10_000, minutes: 600 } };
  return {
    users: Array.from({ length: peopleCount }, (_, n) => ({
      email: emailOf(n),
      ...(n === 0 && { password, role: "admin" }),
    })),
    providers: [{ name: "mock", baseUrl: model.url, apiKey, models: [{ id: modelId, contextTokens: 10_000_000 }] }],
    agents: [
      { name: "reader", tools: ["read_file"], ...onModel },
      { name: "writer", tools: ["write_file"], ...onModel },
    ],
    rules: [
      {
        name: "no-secrets",
        tool: "files:read",
        when: { path: { under: "secrets" } },
        effect: "deny",
        reason: "They are secret.",
      },
      { name: "ask-first", tool: "write_file", effect: "ask", reason: "Somebody should look." },
    ],
    budgets: [{ name: "everyone", window: "month", usd: 10_000_000 }],
  };
}

export async function onStage<T>(env: Variables, work: (stage: Stage) => Promise<T>): Promise<T> {
  const model = await startInstantModel();
  const probeFolder = await mkdtemp(path.join(tmpdir(), "roundtrip-bench-"));
  const NODE_OPTIONS = `--import=${new URL(`probe.js?in=${probeFolder}`, import.meta.url)}`;
  const product = await startProduct({ env: { ROUNDTRIP_WRITES_PER_MINUTE: "1000000", NODE_OPTIONS, ...env } });
  const pool = new pg.Pool({ connectionString: product.databaseUrl, max: 2 });
  try {
    await product.apply(JSON.stringify(configFor(model)));
    const tokens = await Promise.all(Array.from({ length: peopleCount }, (_, n) => product.token(emailOf(n))));
    return await work(stageOf({ product, model, pool, probeFolder }, tokens));
  } finally {
    await pool.end();
    await product.stop();
    model.close();
    await rm(probeFolder, { recursive: true });
  }
}

function stageOf(parts: Pick<Stage, "product" | "model" | "pool" | "probeFolder">, tokens: string[]): Stage {
  const { product, pool } = parts;
  const pidsOf = (pattern: RegExp): number[] =>
    descendantsOf(product.command.child.pid ?? 0).flatMap(({ command, pid }) => (pattern.test(command) ? pid : []));
  const [[web = 0], [worker = 0]] = [pidsOf(/^next-server/), pidsOf(/worker\.js/)];
  const none = async (rows: string): Promise<boolean> =>
    (await pool.query(`SELECT FROM ${rows} LIMIT 1`)).rowCount === 0;

  async function runsOver(): Promise<void> {
    await until(() => none("runs WHERE status IN ('queued', 'running')"));
    const { rows } = await pool.query("SELECT status, message FROM runs WHERE status IN ('failed', 'paused') LIMIT 1");
    if (rows.length > 0) throw new Error(`A run went wrong: ${JSON.stringify(rows[0])}\n${product.output()}`);
  }
  return {
    ...parts,
    pids: { web, worker },
    runsOver,
    person: (n) => new Client(product.url, tokens[n % peopleCount] ?? ""),
    cpu: () => ({
      web: cpuMs(web),
      worker: cpuMs(worker),
      postgres: pidsOf(/^\S*postgres\b/).reduce((sum, pid) => sum + cpuMs(pid), 0),
    }),
    async atRest() {
      await runsOver();
      await until(async () => (await none("runs WHERE NOT is_indexed")) && none("holds"), 100);
    },
  };
}
