// The entry for the npm scripts that must work in a fresh clone. This folder uses nothing but Node.
import { fail, requirePrerequisites } from "../../bin/prerequisites.js";
import { ensureBuilt, ensureGenerated } from "./build.js";
import { ensureInstalled } from "./install.js";
import { runAloud } from "./project.js";
import { scratchInMemory } from "./scratch.js";

const parentPollMs = 500;

/** @type {Record<string, (args: string[]) => Promise<void>>} */
const tasks = {
  build: ensureBuilt,

  async start(args) {
    await ensureBuilt();
    // In this process, so that signals and the exit code need no go-between.
    process.argv.splice(2, process.argv.length, "start", ...args);
    await import(new URL("../../dist/cli.js", import.meta.url).href);
  },

  async dev(args) {
    await ensureGenerated();
    await runAloud([process.execPath, "--import", "tsx", "scripts/dev.ts", ...args]);
  },

  async test() {
    await ensureBuilt();
    const scratch = scratchInMemory();
    await runAloud(["vitest", "run"], scratch);
    await runAloud([process.execPath, "--import", "tsx", "scripts/browser/run.ts"], scratch);
  },

  async chaos(args) {
    await ensureBuilt();
    await runAloud([process.execPath, "--import", "tsx", "scripts/chaos/main.ts", ...args]);
  },

  async bench(args) {
    await ensureBuilt();
    await ensureInstalled("bench");
    await runAloud([process.execPath, "--import", "tsx", "bench/main.ts", ...args]);
  },

  async lint(args) {
    await ensureInstalled();
    await runAloud(["biome", "check", "--error-on-warnings", ...args]);
  },

  async typecheck() {
    await ensureGenerated();
    await runAloud(["turbo", "run", "typecheck", "typecheck:scripts", "--continue"]);
    await ensureInstalled("bench");
    await runAloud(["tsc", "-p", "bench"]);
  },
};

/**
 * npm passes on the signals that it can catch; `exec` in package.json keeps a shell from swallowing them.
 * If npm is killed outright, nothing else would stop what it started.
 */
function endWithParent() {
  const parent = process.ppid;
  const check = () => process.ppid !== parent && process.kill(process.pid, "SIGTERM");
  setInterval(check, parentPollMs).unref();
}

requirePrerequisites();
endWithParent();
const [name = "", ...args] = process.argv.slice(2);
const task = tasks[name];
if (task) task(args);
else fail(`Name a task: ${Object.keys(tasks).join(", ")}.`);
