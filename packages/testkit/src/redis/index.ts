import { type ChildProcess, execFile, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { promisify } from "node:util";
import { freePort } from "../product/launch";

export interface TestRedis {
  /** Holds the generated password. */
  url: string;
  port: number;
  /** Kills the server. It keeps nothing on disk, so it comes back empty. */
  stop(): Promise<void>;
  /** Starts it again, on the same port. */
  start(): Promise<void>;
  restart(): Promise<void>;
  flush(): Promise<void>;
  /** Leaves every connection open and unanswered, until `thaw`. */
  freeze(): void;
  thaw(): void;
  /** Runs one command, and returns what `redis-cli` prints. */
  command(...words: string[]): Promise<string>;
}

const missing =
  "The tests need redis-server on PATH. Install it with `sudo apt-get install redis-server` or `brew install redis`.";

/** Starts a real `redis-server` on a free loopback port. `settings` are further options for its command line. */
export async function startRedis(settings: string[] = []): Promise<TestRedis> {
  const port = await freePort();
  const password = randomBytes(12).toString("hex");
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--requirepass", password, "--save", "", ...settings];
  let server = await launchRedis(args);

  async function stop(): Promise<void> {
    if (server.kill("SIGKILL")) await once(server, "exit");
  }
  async function start(): Promise<void> {
    server = await launchRedis(args);
  }
  async function command(...words: string[]): Promise<string> {
    const env = { PATH: process.env.PATH, REDISCLI_AUTH: password };
    const { stdout } = await promisify(execFile)("redis-cli", ["-h", "127.0.0.1", "-p", `${port}`, ...words], { env });
    return stdout.trim();
  }

  return {
    ...{ url: `redis://:${password}@127.0.0.1:${port}`, port, stop, start, command },
    restart: () => stop().then(start),
    flush: async () => void (await command("FLUSHALL")),
    freeze: () => void server.kill("SIGSTOP"),
    thaw: () => void server.kill("SIGCONT"),
  };
}

function launchRedis(args: string[]): Promise<ChildProcess> {
  const child = spawn("redis-server", args, { stdio: ["ignore", "pipe", "inherit"] });
  // A test that is killed never reaches its clean-up. This shell then sees its input close without a line.
  const watcher = spawn("/bin/sh", ["-c", `read -r _ || kill -9 ${child.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.once("close", () => watcher.stdin.on("error", () => {}).end("\n"));

  return new Promise((resolve, reject) => {
    let output = "";
    child.stdout.on("data", (chunk) => {
      output += chunk;
      if (/ready to accept connections/i.test(output)) resolve(child);
    });
    child.once("error", (cause) => reject(new Error(missing, { cause })));
    child.once("close", () => reject(new Error(`redis-server did not start:\n${output}`)));
  });
}
