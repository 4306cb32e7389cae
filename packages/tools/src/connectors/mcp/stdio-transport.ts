import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { limits } from "../../limits";
import { McpFailure, type McpTarget } from "./definition";
import { tooLarge } from "./failure";
import { setToolsAside } from "./listing";
import { sentence } from "./sentence";

/**
 * A program's input and output as a transport. The client's own ends only the program that it started, which is often
 * a wrapper such as npx, and passes on some of the service's environment.
 */
export class StdioTransport implements Transport {
  onmessage?: Transport["onmessage"];
  onclose?: Transport["onclose"];
  /** Why the program is gone, once it is. */
  fate?: string;
  #child?: ChildProcessWithoutNullStreams;
  #closed?: Promise<unknown>;
  #line: Buffer[] = [];
  #lineBytes = 0;
  #lastWords = "";
  #noise = { since: 0, bytes: 0 };

  constructor(private readonly target: Extract<McpTarget, { kind: "stdio" }>) {}

  async start(): Promise<void> {
    const { command, args, env } = this.target;
    const variables: Partial<NodeJS.ProcessEnv> = { PATH: process.env.PATH, ...env };
    // The folder is the same in every process, and is not one that holds the service's files or that anyone can write to.
    const child = spawn(command, args, {
      env: variables as NodeJS.ProcessEnv,
      cwd: "/",
      detached: true,
    });
    await once(child, "spawn").catch(({ code }: NodeJS.ErrnoException) => {
      // A search of PATH that finds nothing ends in EACCES if one of its folders is closed to this user.
      const isMissing = code === "ENOENT" || (code === "EACCES" && !command.includes("/"));
      const advice = isMissing
        ? "was not found. Give its whole path, and its arguments apart"
        : `could not be run (${code})`;
      throw new McpFailure(`The program "${command}" ${advice}.`);
    });
    this.#child = child;
    this.#closed = new Promise((resolve) => child.once("close", resolve));
    child.stdin.on("error", () => {});
    child.stdout.on("data", (chunk: Buffer) => this.#read(chunk));
    child.stderr.on("data", (chunk: Buffer) => this.#overhear(chunk.toString()));
    child.once("exit", () => {
      this.#signalGroup("SIGKILL");
      // Something that has left the group may still hold the pipes.
      setTimeout(() => [child.stdout, child.stderr].map((pipe) => pipe.destroy()), limits.mcpGoodbyeMs).unref();
    });
    child.once("close", (code, signal) => {
      const words = this.#lastWords.trim() && ` Its last words: ${sentence(this.#lastWords)}`;
      this.fate ??= `The program exited (${signal ?? `code ${code}`}).${words}`;
      this.#child = undefined;
      this.onclose?.();
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#child) throw new McpFailure(this.fate ?? "The program is not running.");
    this.#child.stdin.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    this.#child?.stdin.end();
    const timers = (["SIGTERM", "SIGKILL"] as const).map((signal, index) =>
      setTimeout(() => this.#signalGroup(signal), (index + 1) * limits.mcpGoodbyeMs),
    );
    await this.#closed;
    timers.forEach(clearTimeout);
  }

  #read(chunk: Buffer): void {
    let start = 0;
    for (let end = chunk.indexOf("\n"); end >= 0; end = chunk.indexOf("\n", start)) {
      this.#take(Buffer.concat([...this.#line.splice(0), chunk.subarray(start, end + 1)]).toString());
      [this.#lineBytes, start] = [0, end + 1];
    }
    this.#line.push(chunk.subarray(start));
    this.#lineBytes += chunk.length - start;
    if (this.#lineBytes > limits.mcpMessageBytesMax) this.#end(tooLarge);
  }

  #take(line: string): void {
    const message = messageIn(line);
    if (message) {
      setToolsAside(message);
      this.onmessage?.(message);
    } else this.#overhear(line);
  }

  #overhear(text: string): void {
    const max = limits.mcpErrorCharsMax;
    this.#lastWords += text;
    // From the start of a word, so that no secret is halved.
    if (this.#lastWords.length > max) this.#lastWords = this.#lastWords.slice(-max).replace(/^\S*/, "");
    if (Date.now() - this.#noise.since > limits.mcpNoiseMs) this.#noise = { since: Date.now(), bytes: 0 };
    this.#noise.bytes += text.length;
    if (this.#noise.bytes > limits.mcpNoiseBytesMax)
      this.#end("The program was ended, because it kept printing what is not MCP. Have it log less.");
  }

  #end(cause: string): void {
    this.fate ??= cause;
    this.#child?.stdout.destroy();
    this.#signalGroup("SIGKILL");
  }

  #signalGroup(signal: NodeJS.Signals): void {
    try {
      if (this.#child?.pid) process.kill(-this.#child.pid, signal);
    } catch {
      // Nothing is left of it.
    }
  }
}

function messageIn(line: string): JSONRPCMessage | undefined {
  try {
    // Looked at first, because a flood of lines that do not parse is costly.
    return line.includes('"jsonrpc"') ? deserializeMessage(line) : undefined;
  } catch {
    return undefined;
  }
}
