import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

const env = {
  ...process.env,
  PATH: [path.join(root, "node_modules/.bin"), process.env.PATH].join(path.delimiter),
  NEXT_TELEMETRY_DISABLED: "1",
  TURBO_TELEMETRY_DISABLED: "1",
  CHECKPOINT_DISABLE: "1",
};

/**
 * Runs a command on our terminal. If it fails, so do we.
 * @param {string[]} command
 * @param {NodeJS.ProcessEnv} variables
 */
export async function runAloud(command, variables = {}) {
  const { code } = await run(command, "inherit", variables);
  if (code !== 0) process.exit(code);
}

/**
 * Runs one stage behind one line of progress, and shows its output only if it fails.
 * It all goes to standard error, because npm reads the standard output of `prepare`.
 * @param {string} title
 * @param {string[]} command
 * @param {string} failure
 */
export async function runStage(title, command, failure) {
  console.error(title);
  const { code, output } = await run(command, "pipe");
  if (code === 0) return;
  console.error(`${output.trim()}\n\n${failure}`);
  process.exit(code);
}

/**
 * @param {string[]} command
 * @param {"inherit" | "pipe"} stdio
 * @param {NodeJS.ProcessEnv} variables
 * @returns {Promise<{ code: number, output: string }>}
 */
async function run([program = "", ...args], stdio, variables = {}) {
  // A quiet stage gets a process group of its own, so that a signal reaches all that it has started.
  const detached = stdio === "pipe";
  const child = spawn(program, args, { cwd: root, env: { ...env, ...variables }, stdio, detached });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding("utf8").on("data", (text) => {
      output += text;
    });
  }
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    if (!detached || child.pid === undefined) return void child.kill(signal);
    process.kill(-child.pid, signal);
    process.exit(1);
  };
  process.on("SIGINT", forward).on("SIGTERM", forward);
  await once(child, "close");
  process.off("SIGINT", forward).off("SIGTERM", forward);
  return { code: child.exitCode ?? 1, output };
}
