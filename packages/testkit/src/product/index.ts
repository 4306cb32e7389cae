import { randomUUID } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { type Command, type CommandResult, freePort, launch, type Variables } from "./launch";

export { type Command, type CommandResult, freePort, launch, type Variables } from "./launch";
export { descendantsOf, type ProcessEntry, stillAlive } from "./processes";

export interface ProductOptions {
  env?: Variables;
  /** A folder of the caller's, which outlives `stop`. The default is an empty one that `stop` deletes. */
  dataDir?: string;
  /** Another installation's `roundtrip`, in place of this checkout's. */
  bin?: string;
}

export interface Product {
  url: string;
  /** Null once there is an admin. */
  setupLink: string | null;
  databaseUrl: string;
  dataDir: string;
  /** The `roundtrip start` process. */
  command: Command;
  output(): string;
  /** Runs another `roundtrip` command with the same environment. */
  cli(...args: string[]): Promise<CommandResult>;
  /** Applies a config file; rejects with the error output if it is refused. */
  apply(yamlText: string): Promise<CommandResult>;
  token(email: string): Promise<string>;
  stop(): Promise<void>;
}

/** Starts the built product (`npm run build`) on a free port, and resolves once web and worker are ready. */
export async function startProduct(options: ProductOptions = {}): Promise<Product> {
  const scratch = await mkdtemp(path.join(tmpdir(), "roundtrip-product-"));
  const dataDir = options.dataDir ?? scratch;
  const env: Variables = { PORT: String(await freePort()), ROUNDTRIP_DATA_DIR: dataDir, ...options.env };
  const command = launch(["start"], env, options.bin);
  const cli = (...args: string[]): Promise<CommandResult> => launch(args, env, options.bin).ended;

  async function stop(): Promise<void> {
    command.child.kill("SIGTERM");
    await command.ended;
    await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  }

  async function apply(yamlText: string): Promise<CommandResult> {
    const file = path.join(scratch, `${randomUUID()}.yaml`);
    await writeFile(file, yamlText);
    return successful(await cli("apply", file));
  }

  try {
    const [, link = ""] = await command.printed(/^Roundtrip is ready.*?(https?:\S+)\n/m);
    return {
      url: `http://127.0.0.1:${env.PORT}`,
      setupLink: link.includes("/setup?") ? link : null,
      databaseUrl: env.DATABASE_URL ?? (await embeddedUrl(dataDir)),
      dataDir,
      command,
      output: command.output,
      cli,
      apply,
      token: async (email) => successful(await cli("token", "create", "--user", email)).stdout.trim(),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

function successful(result: CommandResult): CommandResult {
  if (result.code !== 0) throw new Error(`roundtrip exited with ${result.code}: ${result.stderr}`);
  return result;
}

async function embeddedUrl(dataDir: string): Promise<string> {
  const read = async (name: string): Promise<string> =>
    (await readFile(path.join(dataDir, "postgres", name), "utf8")).trim();
  return `postgresql://roundtrip:${await read("password")}@127.0.0.1:${await read("port")}/postgres`;
}
