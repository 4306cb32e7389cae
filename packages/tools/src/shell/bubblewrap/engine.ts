import { limits } from "../../limits";
import type { Engine } from "../engine";
import { runInSandbox } from "./run";
import { findBubblewrap } from "./sandbox";

const worthNaming = "awk sed grep python3 sqlite3 jq perl bc iconv zip unzip gzip diff rg pdftotext node";

/** Tries a real command in a real sandbox, since many containers have bubblewrap and forbid what it needs. */
export async function openBubblewrap(): Promise<Engine | { unavailable: string }> {
  const bwrap = findBubblewrap();
  if (!bwrap) return { unavailable: "bubblewrap is not installed." };
  const run: Engine["run"] = (command, signal) => runInSandbox(bwrap, command, signal);
  const script = `for name in ${worthNaming}; do command -v $name >/dev/null && echo $name; done; true`;
  try {
    const caps = { timeoutMs: limits.probeMs, memoryBytes: limits.shellMemoryBytesMax };
    const outcome = await run(
      { script, folders: [], files: nothing(), filesBytes: 0, ...caps },
      AbortSignal.timeout(2 * limits.probeMs),
    );
    if (outcome.kind !== "exited" || outcome.status !== 0)
      return { unavailable: "bubblewrap could not run a trial command." };
    const found = outcome.output.split("\n").filter(Boolean).join(", ");
    return {
      name: "bubblewrap",
      programs: `real GNU bash and coreutils, with ${found}`,
      run,
      prepare() {},
      close() {},
    };
  } catch (error) {
    return { unavailable: `bubblewrap does not work here: ${(error as Error).message.split("changed: ").at(-1)}` };
  }
}

async function* nothing(): AsyncGenerator<never> {}
