import { once } from "node:events";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../../limits";
import { type Cap, type Command, type Outcome, textOfOutput } from "../engine";
import { readAftermath, sendFiles } from "./archives";
import { channels, startSandbox } from "./sandbox";
import { diskBytesOf, exceededCap } from "./watch";

export async function runInSandbox(bwrap: string, command: Command, signal: AbortSignal): Promise<Outcome> {
  signal.throwIfAborted();
  const sandbox = startSandbox(bwrap, command);
  // Every channel is a socket. One that breaks is followed by the sandbox's end, which is dealt with below.
  const sockets = (sandbox.stdio as unknown as Duplex[]).map((socket) => socket.on("error", () => {}));
  const channel = (name: keyof typeof channels): Duplex => sockets[channels[name]] as Duplex;
  const over = new AbortController();
  const closed = once(sandbox, "close").finally(() => over.abort());

  let exceeded: Cap | undefined;
  // Its first process dies with it, and the kernel then ends all the others.
  const kill = (): void => void sandbox.kill("SIGKILL");
  function endFor(cap: Cap): void {
    exceeded ??= cap;
    kill();
  }
  const output = collect(channel("output"), limits.shellOutputBytesMax, () => endFor("output"));
  const errors = collect(channel("errors"), limits.programErrorCharsMax, () => {});
  const archive = collect(channel("aftermath"), limits.shellChangesBytesMax, () => endFor("changes"));

  async function attend(): Promise<void> {
    const ready = once(channel("control"), "data", { signal: over.signal });
    const [info] = await Promise.all([json(channel("info")), ready, sendFiles(command, channel("files"))]);
    const pid = (info as { "child-pid": number })["child-pid"];
    const diskBytesMax = (await diskBytesOf(pid)) + limits.shellScratchBytes;
    const look = (): Promise<Cap | undefined> =>
      exceededCap(pid, { memoryBytesMax: command.memoryBytes, diskBytesMax });
    // A sandbox that cannot be watched runs nothing.
    await look();
    // A command can fill its disk and end between two looks, and its half-written files must not be kept.
    channel("control").once("data", async () => {
      const cap = await look().catch(() => undefined);
      if (cap) endFor(cap);
      else channel("control").end("\n");
    });
    channel("control").write("\n");
    for (const deadline = performance.now() + command.timeoutMs; !exceeded; ) {
      await sleep(limits.shellWatchMs, undefined, { signal: over.signal });
      const cap = performance.now() > deadline ? "time" : await look().catch(() => undefined);
      if (cap) endFor(cap);
    }
  }

  let failure: unknown;
  signal.addEventListener("abort", kill);
  attend().catch((error: unknown) => {
    if (!over.signal.aborted) failure = error;
    kill();
  });
  await closed.finally(() => signal.removeEventListener("abort", kill));
  signal.throwIfAborted();

  if (exceeded) return { kind: "capped", cap: exceeded, output: textOfOutput(output()) };
  const aftermath = await readAftermath(archive());
  if (aftermath) return { kind: "exited", output: textOfOutput(output()), ...aftermath };
  const cause = errors().toString().trim() || (failure instanceof Error ? failure.message : "its supervisor was ended");
  throw new Error(`the sandbox broke off, and nothing was changed: ${cause}`);
}

function collect(source: Duplex, bytesMax: number, onExcess: () => void): () => Buffer {
  const chunks: Buffer[] = [];
  let bytes = 0;
  source.on("data", (chunk: Buffer) => {
    if (bytes <= bytesMax) chunks.push(chunk);
    bytes += chunk.length;
    if (bytes > bytesMax) onExcess();
  });
  return () => Buffer.concat(chunks);
}
