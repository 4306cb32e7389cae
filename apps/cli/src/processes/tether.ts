import { type ChildProcess, spawn } from "node:child_process";

/**
 * Makes sure that `child` receives `signal` if this process dies, even by SIGKILL.
 * A shell waits on a pipe from us: a line releases it, and the pipe closing without one means that we are gone.
 */
export function tether(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.pid === undefined) return;
  const script = 'read -r released || kill -s "$1" "$2"';
  const watcher = spawn("/bin/sh", ["-c", script, "roundtrip-tether", signal.slice("SIG".length), String(child.pid)], {
    // Its own process group, so that it outlives a signal sent to ours.
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
    env: {},
  });
  // The tether is a safety net: losing it is no reason to bring the product down.
  watcher.on("error", () => {});
  watcher.stdin.on("error", () => {});
  child.once("exit", () => watcher.stdin.end("\n"));
}
