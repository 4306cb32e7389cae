import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { builtInstallation } from "../../../apps/cli/src/installation";
import { createToken, openService, readSettings } from "../../../packages/service/src";
import { freePort, launch, type Variables } from "../../../packages/testkit/src/product";
import { startRedis, type TestRedis } from "../../../packages/testkit/src/redis";
import type { Cleanup } from "../cleanup";
import { Gate } from "../gate";
import { limits } from "../limits";
import { waitFor } from "../wait";
import { Child } from "./child";
import { type Postgres, startPostgres } from "./postgres";
import { type Passage, startRelay } from "./relay";

export const backends = ["postgres", "redis"] as const;
export type Backend = (typeof backends)[number];

export interface StackOptions {
  backend: Backend;
  leaseSeconds: number;
  /** For the logs and the config file. */
  folder: string;
  /** Is given everything that the stack starts. */
  cleanup: Cleanup;
  signal: AbortSignal;
  onCrash(problem: string): void;
  onCommit?(commit: WorkerCommit): void;
}

export interface WorkerCommit extends Passage {
  worker: Child;
}

/** The latest worker to write to a thread. */
export interface Holder {
  worker: Child;
  epoch: number;
  /** When its first commit under this lease left, by `performance.now()`. */
  since: number;
  released: boolean;
}

const installation = builtInstallation(new URL("../../../dist/", import.meta.url));

/** The built product as separate processes, on a Postgres and a Redis of their own. It starts with no web or worker. */
export class Stack {
  /** Every commit of every worker passes here. */
  readonly commits = new Gate<WorkerCommit>();
  /** By thread. */
  readonly holders = new Map<string, Holder>();
  private readonly everyWorker: Child[] = [];
  private readonly secret = randomBytes(24).toString("hex");
  private web: Child | undefined;

  private constructor(
    private readonly options: StackOptions,
    readonly postgres: Postgres,
    readonly redis: TestRedis | null,
    readonly url: string,
  ) {}

  static async start(options: StackOptions): Promise<Stack> {
    const { backend, folder, cleanup, signal } = options;
    const postgres = cleanup.adopt(await startPostgres(folder, signal));
    const redis = backend === "redis" ? await startRedis() : null;
    if (redis) cleanup.adopt({ close: redis.stop });
    return new Stack(options, postgres, redis, `http://127.0.0.1:${await freePort()}`);
  }

  get workers(): Child[] {
    return this.everyWorker.filter(({ alive }) => alive);
  }

  /** The first one also migrates the database. */
  async apply(config: string): Promise<void> {
    const file = path.join(this.options.folder, "config.yaml");
    await writeFile(file, config);
    const { code, stderr } = await launch(["apply", file], this.variables()).ended;
    if (code !== 0) throw new Error(`roundtrip apply exited with ${code}: ${stderr}`);
  }

  /** In this process, because starting `roundtrip token` for each person costs seconds. */
  async tokens(emails: string[]): Promise<string[]> {
    const service = await openService(readSettings(this.variables()));
    return Promise.all(emails.map((email) => createToken(service, email))).finally(service.close);
  }

  async startWeb(): Promise<void> {
    const { port, hostname } = new URL(this.url);
    const env = { PORT: port, HOSTNAME: hostname, NEXTAUTH_URL: this.url, NEXTAUTH_SECRET: this.secret };
    this.web = this.spawn("web", installation.web, { ...env, NEXT_TELEMETRY_DISABLED: "1" });
    await waitFor("the web process", () => this.isHealthy(), this.options.signal);
  }

  async killWeb(): Promise<void> {
    await this.web?.end("SIGKILL");
  }

  async startWorker(env: Variables = {}): Promise<Child> {
    const { cleanup, signal } = this.options;
    const relay = cleanup.adopt(await startRelay(this.postgres.url, (commit) => this.observe({ ...commit, worker })));
    const name = `worker-${this.everyWorker.length + 1}`;
    const worker: Child = this.spawn(name, installation.worker, { ...env, DATABASE_URL: relay.url });
    this.everyWorker.push(worker);
    await waitFor(`${name} to start`, () => worker.ready, signal);
    return worker;
  }

  isHealthy(): Promise<boolean> {
    return fetch(`${this.url}/api/health`, { signal: AbortSignal.timeout(limits.requestMs) })
      .then((response) => response.text().then(() => response.ok))
      .catch(() => false);
  }

  private observe(commit: WorkerCommit): Promise<void> {
    const { threadId, worker, epoch, release } = commit;
    const known = this.holders.get(threadId);
    if (epoch === known?.epoch) known.released = release;
    if (epoch > (known?.epoch ?? 0)) {
      this.holders.set(threadId, { worker, epoch, since: performance.now(), released: release });
    }
    this.options.onCommit?.(commit);
    return this.commits.pass(commit);
  }

  private spawn(name: string, args: string[], own: Variables): Child {
    const { leaseSeconds, folder, cleanup, signal, onCrash } = this.options;
    signal.throwIfAborted();
    const env = { ...this.variables(), ROUNDTRIP_LEASE_SECONDS: String(leaseSeconds), ...own };
    return cleanup.adopt(new Child({ name, args, env, logFolder: folder, onCrash }));
  }

  private variables(): Variables {
    return {
      DATABASE_URL: this.postgres.url,
      REDIS_URL: this.redis?.url,
      ROUNDTRIP_URL: this.url,
      ROUNDTRIP_SECRET: this.secret,
      ROUNDTRIP_DATA_DIR: this.options.folder,
    };
  }
}
