import { cpus, totalmem } from "node:os";
import { latency } from "./scenarios/latency";
import { gap, linear } from "./scenarios/long-run";
import { memory } from "./scenarios/memory";
import { start } from "./scenarios/start";
import { steps } from "./scenarios/steps";
import { streams } from "./scenarios/streams";
import { thread } from "./scenarios/thread";
import { waiting } from "./scenarios/waiting";

const scenarios: Record<string, () => Promise<void>> = {
  steps,
  gap,
  linear,
  latency,
  streams,
  waiting,
  memory,
  start,
  thread,
};

const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !Object.hasOwn(scenarios, name));
if (unknown.length > 0) {
  console.error(
    `There is no benchmark named ${unknown.join(" or ")}. Choose among: ${Object.keys(scenarios).join(", ")}.`,
  );
  process.exit(2);
}

console.log(`${cpus().length} × ${cpus()[0]?.model}, ${Math.round(totalmem() / 2 ** 30)} GB, Node ${process.version}`);
for (const name of asked.length > 0 ? asked : ["steps", "gap"]) {
  console.log(`\n== ${name}`);
  await scenarios[name]?.();
}
