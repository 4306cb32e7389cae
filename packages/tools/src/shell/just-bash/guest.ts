import { isUtf8 } from "node:buffer";
import { Bash, InMemoryFs } from "just-bash";
import type { Member } from "../../documents/document";
import { limits } from "../../limits";
import { type Aftermath, convertedRoot, guestEnvironment, type Outcome, textOfOutput, workspaceRoot } from "../engine";

export type GuestRequest =
  | { kind: "files"; files: Member[] }
  | { kind: "run"; script: string; folders: readonly string[]; scratchBytes: number };

const never = Number.POSITIVE_INFINITY;

/** Time and memory are capped from outside. Counts that are low enough for ordinary work to meet are lifted. */
const executionLimits = {
  ...{ maxCommandCount: never, maxLoopIterations: never, maxAwkIterations: never, maxSedIterations: never },
  ...{ maxJqIterations: never, maxWorkUnits: never, maxPythonTimeoutMs: 3_600_000, maxSqliteTimeoutMs: 3_600_000 },
};

/** Remembers a write that found no room, since a script can hide the error and go on with half of its files. */
class CappedFs extends InMemoryFs {
  wasFull = false;

  override writeFile(...given: Parameters<InMemoryFs["writeFile"]>): Promise<void> {
    return this.watched(super.writeFile(...given));
  }

  override appendFile(...given: Parameters<InMemoryFs["appendFile"]>): Promise<void> {
    return this.watched(super.appendFile(...given));
  }

  override cp(...given: Parameters<InMemoryFs["cp"]>): Promise<void> {
    return this.watched(super.cp(...given));
  }

  private async watched(writing: Promise<void>): Promise<void> {
    try {
      await writing;
    } catch (error) {
      this.wasFull ||= error instanceof Error && error.message.startsWith("ENOSPC");
      throw error;
    }
  }
}

/** Runs in the just-bash program, which takes files and then one command. */
export function openGuest(): (request: GuestRequest) => Promise<Outcome | null> {
  const given = new Map<string, Uint8Array>();
  return async (request) => {
    if (request.kind === "files") {
      for (const { path, content } of request.files) given.set(path, content);
      return null;
    }
    const fs = new CappedFs(Object.fromEntries(given), { maxTotalBytes: request.scratchBytes });
    for (const folder of [workspaceRoot, "/tmp", ...request.folders]) fs.mkdirSync(folder, { recursive: true });
    const bash = new Bash({ fs, cwd: workspaceRoot, env: guestEnvironment, python: true, executionLimits });
    // It keeps output and errors apart, so errors come last. Some failures are thrown, not printed.
    const { stdout, stderr, exitCode } = await bash
      .exec(request.script, { rawScript: true })
      .catch((error: Error) => ({ stdout: "", stderr: `bash: ${error.message}\n`, exitCode: 1 }));

    const bytes = Buffer.from((stdout + stderr).slice(0, limits.shellOutputBytesMax + 1));
    const output = textOfOutput(bytes);
    if (bytes.length > limits.shellOutputBytesMax) return { kind: "capped", cap: "output", output };
    if (fs.getAllPaths().length > limits.shellEntriesMax) return { kind: "capped", cap: "files", output };
    if (fs.wasFull) return { kind: "capped", cap: "scratch", output };
    const aftermath = await aftermathOf(fs, given);
    const changedBytes = aftermath.written.reduce((sum, { content }) => sum + content.length, 0);
    if (changedBytes > limits.shellChangesBytesMax) return { kind: "capped", cap: "changes", output };
    const garbled = garbledAmong(aftermath.written, [...given.values(), Buffer.from(request.script)]);
    if (garbled) {
      const advice = `Nothing was changed: the command read text that is not UTF-8, and would have garbled ${JSON.stringify(garbled)}. Name its input in convert, and read it from ${convertedRoot}.\n`;
      return { kind: "exited", status: 1, output: advice + output, written: [], gone: [], skipped: [] };
    }
    return { kind: "exited", status: exitCode, output, ...aftermath };
  };
}

/** Some of just-bash's tools put U+FFFD for every byte that is not UTF-8, where the real ones pass it on. */
function garbledAmong(written: readonly Member[], inputs: readonly Uint8Array[]): string | undefined {
  const isMarked = (bytes: Uint8Array): boolean =>
    Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes("\ufffd") && isUtf8(bytes);
  const marked = written.find(({ content }) => isMarked(content));
  return marked && !inputs.some(isMarked) && !inputs.every((bytes) => isUtf8(bytes)) ? marked.path : undefined;
}

async function aftermathOf(fs: InMemoryFs, given: ReadonlyMap<string, Uint8Array>): Promise<Aftermath> {
  const isInside = (path: string): boolean => path.startsWith(`${workspaceRoot}/`);
  const within = (path: string): string => path.slice(workspaceRoot.length + 1);
  const gone = new Set([...given.keys()].filter(isInside));
  const written: Member[] = [];
  const skipped: string[] = [];
  for (const path of fs.getAllPaths().filter(isInside)) {
    const { isFile, isSymbolicLink } = await fs.lstat(path);
    if (isSymbolicLink) skipped.push(within(path));
    if (!isFile) continue;
    gone.delete(path);
    const [before, content] = [given.get(path), await fs.readFileBuffer(path)];
    if (!before || Buffer.compare(before, content) !== 0) written.push({ path: within(path), content });
  }
  return { written, gone: [...gone].map(within), skipped };
}
