import pLimit from "p-limit";
import { limits } from "../limits";
import { openBubblewrap } from "./bubblewrap/engine";
import type { Engine, EngineName } from "./engine";
import { openJustBash } from "./just-bash/engine";

export interface Shell extends Engine {
  /** Why bubblewrap is not in use, if it was wanted. */
  fallbackReason: string | null;
}

/** bubblewrap where it works, and otherwise just-bash. There is no third way: a command never runs unconfined. */
export async function openShell(options: { engine?: EngineName; programsFolder?: string | null } = {}): Promise<Shell> {
  const tried = options.engine === "just-bash" ? null : await openBubblewrap();
  const fallbackReason = tried && "unavailable" in tried ? tried.unavailable : null;
  const engine = tried && "run" in tried ? tried : openJustBash(options.programsFolder ?? null);
  const inTurn = pLimit(limits.shellsAtOnceMax);
  const run: Engine["run"] = (command, signal) =>
    inTurn(() => {
      signal.throwIfAborted();
      return engine.run(command, signal);
    });
  return { ...engine, run, fallbackReason };
}
