import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { fileURLToPath } from "node:url";

export type Variables = Record<string, string | undefined>;

export interface CommandResult {
  /** Null if a signal ended the process. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** One running `roundtrip` command. */
export interface Command {
  child: ChildProcess;
  /** Standard output and error so far, interleaved. */
  output(): string;
  /** Resolves once the output matches; rejects with the output if the command ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  ended: Promise<CommandResult>;
}

const checkoutBin = fileURLToPath(new URL("../../../../bin/roundtrip.js", import.meta.url));

/**
 * Runs the built `roundtrip` with `env` and PATH alone, so that nothing else on this machine can reach the product.
 * With null for `input`, its standard input stays open.
 */
export function launch(
  args: string[],
  env: Variables,
  bin: string = checkoutBin,
  input: string | Buffer | null = "",
): Command {
  const child = spawn(process.execPath, [bin, ...args], {
    env: { PATH: process.env.PATH, ...env },
    stdio: "pipe",
  });
  if (input !== null) child.stdin.on("error", () => {}).end(input);
  const text = { stdout: "", stderr: "", both: "" };
  const listeners = new Set<() => void>();
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (chunk: string) => {
      text[stream] += chunk;
      text.both += chunk;
      for (const listener of listeners) listener();
    });
  }
  const ended = once(child, "close").then(() => ({ code: child.exitCode, stdout: text.stdout, stderr: text.stderr }));

  // A test that times out never reaches its clean-up.
  const stop = (): void => void child.kill("SIGTERM");
  process.setMaxListeners(process.getMaxListeners() + 1).on("exit", stop);
  child.once("exit", () => process.off("exit", stop).setMaxListeners(process.getMaxListeners() - 1));

  function printed(pattern: RegExp): Promise<RegExpExecArray> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const match = pattern.exec(text.both);
        if (!match) return;
        listeners.delete(check);
        resolve(match);
      };
      listeners.add(check);
      check();
      ended.then(() => reject(new Error(`roundtrip ended without printing ${pattern}:\n${text.both}`)), reject);
    });
  }

  return { child, output: () => text.both, printed, ended };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}
