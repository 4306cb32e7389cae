import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export interface Command {
  command: string;
  args: string[];
}

const { resolve } = createRequire(import.meta.url);

/** The protocol's reference server, which speaks only the older protocol. */
export function everythingServer(transport: "stdio" | "streamableHttp" = "stdio"): Command {
  return node(resolve("@modelcontextprotocol/server-everything/dist/index.js"), transport);
}

export function filesystemServer(folder: string): Command {
  return node(resolve("@modelcontextprotocol/server-filesystem/dist/index.js"), folder);
}

/** A server on the new protocol alone, whose tools misbehave to order. */
export function mockProgram(): Command {
  return node("--import", resolve("tsx"), fileURLToPath(new URL("program.ts", import.meta.url)));
}

function node(...args: string[]): Command {
  return { command: process.execPath, args };
}
