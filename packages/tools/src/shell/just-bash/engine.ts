import { limits } from "../../limits";
import { Program } from "../../programs/program";
import type { Command, Engine, Outcome } from "../engine";
import type { GuestRequest } from "./guest";

type Guest = Program<GuestRequest, Outcome | null>;

const programs =
  "a simulated bash with the common text tools, awk, sed, grep, rg, jq, xan (CSV), sqlite3 (no dot commands), tar, and python3 with its " +
  "standard library but without its sqlite3 module. No other program exists";

/** Each command gets a process of its own, so nothing passes from one thread to the next. */
export function openJustBash(folder: string | null): Engine {
  // Starting takes longer than most commands do, so the next one's process is started ahead.
  let spare: { guest: Guest; timer: NodeJS.Timeout } | undefined;
  const start = (): Guest =>
    new Program({ folder, name: "just-bash", memoryBytesMax: limits.shellMemoryBytesMax + limits.shellCopyBytesMax });

  function takeSpare(): Guest | undefined {
    const guest = spare?.guest;
    clearTimeout(spare?.timer);
    spare = undefined;
    return guest?.isAlive ? guest : undefined;
  }

  let isClosed = false;
  function prepare(): void {
    if (!isClosed)
      spare ??= { guest: start(), timer: setTimeout(() => takeSpare()?.end(), limits.spareIdleMs).unref() };
  }

  return {
    name: "just-bash",
    programs,
    async run(command, signal) {
      const guest = takeSpare() ?? start();
      try {
        return await runIn(guest, command, signal);
      } finally {
        guest.end();
        prepare();
      }
    },
    prepare,
    close() {
      isClosed = true;
      takeSpare()?.end();
    },
  };
}

async function runIn(guest: Guest, command: Command, signal: AbortSignal): Promise<Outcome> {
  const { script, folders, filesBytes, memoryBytes, timeoutMs } = command;
  const give = (files: Extract<GuestRequest, { kind: "files" }>["files"]): Promise<unknown> =>
    guest.ask({ kind: "files", files }, { timeoutMs: limits.probeMs, signal });
  // Its start is not the command's time.
  await give([]);
  for await (const files of command.files) await give(files);

  const request = { kind: "run", script, folders, scratchBytes: filesBytes + limits.shellScratchBytes } as const;
  const answer = await guest.ask(request, { timeoutMs, signal, memoryBytesMax: memoryBytes + filesBytes });
  if (answer.kind === "time" || answer.kind === "memory") return { kind: "capped", cap: answer.kind, output: "" };
  if (answer.kind === "reply" && answer.reply) return answer.reply;
  throw new Error(
    `its process broke off, and nothing was changed: ${answer.kind === "crash" ? answer.cause : "no answer"}`,
  );
}
