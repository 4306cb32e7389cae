import { prepareCall, type Tool, type ToolContext, type ToolOutput } from "@roundtrip/harness";
import { builtPrograms } from "@roundtrip/testkit/programs";
import { Agent, fetch, type RequestInit } from "undici";
import { onTestFinished } from "vitest";
import { openDocuments } from "../../documents/documents";
import type { Network } from "../http/definition";
import type { McpTarget, ServerListing } from "./definition";
import { openMcpPool } from "./pool";
import { mcpTool } from "./tools";

const dispatcher = new Agent();

/** The client that the service uses. The one built into Node 20 takes a cut answer for a whole one. */
const network = {
  fetch: (url: string, init?: RequestInit) => fetch(url, { ...init, dispatcher }),
  wasNeverSent: (error: Error) => Object(error.cause).code === "ECONNREFUSED",
} as unknown as Network;

type Given = { url: string } | { command: string; args: string[]; env?: Record<string, string> };
type Options = Partial<ToolContext> & { readOnly?: boolean; timeoutSeconds?: number };

interface Bench {
  list(): Promise<ServerListing>;
  close(): Promise<void>;
  /** Calls a tool as it was first listed, with its arguments checked and no gate in front of it. */
  call(name: string, input?: object | string, options?: Options): Promise<ToolOutput>;
}

export function openServer(given: Given): Bench {
  const target: McpTarget =
    "url" in given ? { kind: "http", url: given.url, headers: {} } : { kind: "stdio", env: {}, ...given };
  const server = { key: "wiki", revision: "1", target, secrets: async () => [] };
  const [pool, documents] = [openMcpPool(network), openDocuments({ programsFolder: builtPrograms() })];
  onTestFinished(() => pool.close().then(documents.close));
  const ports = { pool, documents, server: async () => server, secrets: async () => [], onListing: async () => {} };
  const list = (): Promise<ServerListing> => pool.use(server, (connection) => connection.listing());
  let first: Promise<ServerListing> | undefined;

  async function toolOf(name: string, { readOnly = false, timeoutSeconds = 60 }: Options): Promise<Tool> {
    first ??= list();
    const listed = (await first).tools.find((tool) => tool.name === name);
    if (!listed) throw new Error(`There is no tool ${name}.`);
    return mcpTool({ name: "wiki", untrusted: false, timeoutSeconds }, { listed, readOnly, idempotent: false }, ports);
  }
  return {
    list,
    close: pool.close,
    async call(name, input = {}, options = {}) {
      const tool = await toolOf(name, options);
      const inputText = typeof input === "string" ? input : JSON.stringify(input);
      const prepared = await prepareCall(tool, inputText);
      if (!prepared.ok) return { isError: true, text: prepared.problem };
      const { signal } = new AbortController();
      return tool.run(prepared.input, {
        signal,
        inputText,
        idempotencyKey: "key",
        mask: String,
        reading: () => "allow",
        ...options,
      });
    },
  };
}
