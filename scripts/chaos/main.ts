// Drives the built product through crashes, freezes and outages, then holds its record against what the mocks saw.
import { randomInt } from "node:crypto";
import { Command, InvalidArgumentError, Option } from "commander";
import { type Options, runChaos } from "./check";
import { limits } from "./limits";
import { type Backend, backends } from "./stack/stack";
import { summaryOf } from "./summary";

const seedMax = 2 ** 31;
const interruptedExitCode = 130;

function wholeNumber(min: number, max: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
}

const { seed, runs, backend, lease } = new Command("npm run chaos --")
  .addOption(
    new Option("--seed <n>", "decides the runs and the order of the faults")
      .argParser(wholeNumber(0, seedMax))
      .default(randomInt(seedMax), "a random one"),
  )
  .option("--runs <n>", "on each backend", wholeNumber(limits.runsMin, limits.runsMax), limits.runsDefault)
  .addOption(new Option("--backend <name>", "of the queue and the bus").choices([...backends, "both"]).default("both"))
  .option(
    "--lease <seconds>",
    "ROUNDTRIP_LEASE_SECONDS",
    wholeNumber(limits.leaseSecondsMin, limits.leaseSecondsMax),
    limits.leaseSecondsDefault,
  )
  .parse()
  .opts<{ seed: number; runs: number; backend: Backend | "both"; lease: number }>();

const interrupt = new AbortController();
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interrupt.abort());

async function check(options: Options): Promise<void> {
  console.log(`Chaos on ${options.backend}: seed ${seed}, ${runs} runs, ${limits.workers} workers, lease ${lease} s`);
  const report = await runChaos(options, interrupt.signal, console.error);
  console.log(`\n${summaryOf(report)}\n`);
  if (!report.passed) process.exitCode = 1;
}

try {
  for (const chosen of backend === "both" ? backends : [backend]) {
    await check({ seed, runs, backend: chosen, leaseSeconds: lease });
  }
} catch (error) {
  if (!interrupt.signal.aborted) throw error;
  console.error("Interrupted. Everything that was started has been stopped.");
  process.exitCode = interruptedExitCode;
}
