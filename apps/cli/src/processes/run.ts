import { type ExecFileOptions, execFile } from "node:child_process";
import { promisify } from "node:util";
import { commandOutputBytesMax, commandTimeoutMs } from "../limits";

export type RunOptions = Pick<ExecFileOptions, "cwd" | "env" | "uid" | "gid" | "signal">;

/** Runs a program to its end, without a shell, and returns its standard output. */
export async function run(program: string, args: string[], options: RunOptions = {}): Promise<string> {
  const limits = { timeout: commandTimeoutMs, maxBuffer: commandOutputBytesMax };
  const { stdout } = await promisify(execFile)(program, args, { ...limits, ...options, encoding: "utf8" });
  return stdout;
}

export function succeeds(program: string, args: string[], options: RunOptions = {}): Promise<boolean> {
  return run(program, args, options).then(
    () => true,
    () => false,
  );
}

/** The line of a program's complaint that is most likely to name the cause. */
export function causeIn(output: string): string {
  const lines = output.trim().split("\n");
  const line = lines.findLast((text) => /\b(fatal|panic|error|E):/i.test(text)) ?? lines.at(-1) ?? "";
  return line.trim().replace(/\.$/, "");
}
