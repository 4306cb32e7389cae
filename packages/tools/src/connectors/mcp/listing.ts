import type { Client, JSONRPCMessage } from "@modelcontextprotocol/client";
import { createMask, type Mask } from "@roundtrip/harness";
import { z } from "zod";
import { limits } from "../../limits";
import { characterStart } from "../../text/strings";
import { isMap, type JsonSchema } from "../json-schema";
import { type ListedTool, McpFailure, type McpServer, type ServerListing } from "./definition";
import { sentence } from "./sentence";

const Page = z.looseObject({ toolsAsSent: z.array(z.unknown()), nextCursor: z.string().optional() });
const Schema = z.custom<JsonSchema>(isMap);
const Entry = z.object({
  name: z.string().regex(/^\P{C}+$/u),
  title: z.string().catch(""),
  description: z.string().catch(""),
  inputSchema: Schema.catch({}),
  outputSchema: Schema.optional().catch(undefined),
  annotations: z
    .object({
      readOnlyHint: z.boolean().catch(false),
      idempotentHint: z.boolean().catch(false),
      destructiveHint: z.boolean().catch(true),
    })
    .catch({ readOnlyHint: false, idempotentHint: false, destructiveHint: true }),
});

/** Call with each message before the client reads it, because the client refuses a whole list for one odd tool. */
export function setToolsAside(message: JSONRPCMessage): void {
  if (!("result" in message && Array.isArray(message.result.tools))) return;
  const { tools: toolsAsSent, nextCursor } = message.result;
  Object.assign(message.result, { tools: [], toolsAsSent, nextCursor: nextCursor ?? undefined });
}

/** Every page of a server's tools. Left out are an entry with no printable name, and a second of one name. */
export async function listTools(client: Client, secrets: McpServer["secrets"]): Promise<ServerListing> {
  const tools = new Map<string, ListedTool>();
  const signal = AbortSignal.timeout(limits.mcpConnectMs);
  let chars = 0;
  let cursor: string | undefined;
  for (let pages = 1; client.getServerCapabilities()?.tools; pages += 1) {
    const page = await client.request({ method: "tools/list", params: { cursor } }, Page, { signal });
    // A server may quote the credentials that it was sent, and other people's models are shown what it lists.
    const mask = createMask(await secrets(), { keyShapes: false });
    for (const tool of page.toolsAsSent.flatMap(toolOf)) {
      const kept = keptOf(tool, mask);
      chars += JSON.stringify(kept).length;
      if (!tools.has(kept.name)) tools.set(kept.name, kept);
    }
    if (chars > limits.mcpListingCharsMax)
      throw new McpFailure(`Its list of tools is over ${limits.mcpListingCharsMax / 1e6} MB.`);
    if (tools.size > limits.mcpToolsMax) throw new McpFailure(`It lists more than ${limits.mcpToolsMax} tools.`);
    if (!page.nextCursor) break;
    if (pages === limits.mcpPagesMax) throw new McpFailure(`Its list of tools does not end after ${pages} pages.`);
    cursor = page.nextCursor;
  }
  const { name = "", version = "" } = client.getServerVersion() ?? {};
  const label = (text: string): string => sentence(text.slice(0, limits.mcpToolNameCharsMax)).replace(/\.$/, "");
  return {
    server: { name: label(name), version: label(version), protocol: client.getNegotiatedProtocolVersion() ?? "" },
    tools: [...tools.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}

function toolOf(entry: unknown): ListedTool[] {
  const { data } = Entry.safeParse(entry);
  if (!data) return [];
  const { readOnlyHint: readOnly, idempotentHint, destructiveHint } = data.annotations;
  const description = (data.description.trim() || data.title).replaceAll("\0", "").toWellFormed();
  return [
    {
      name: data.name,
      description,
      input: data.inputSchema,
      ...(data.outputSchema && { output: data.outputSchema }),
      hints: { readOnly, idempotent: !readOnly && idempotentHint, destructive: !readOnly && destructiveHint },
    },
  ];
}

function keptOf(tool: ListedTool, mask: Mask): ListedTool {
  const onlyNamed = (name: string): ListedTool => ({
    name,
    description: "",
    input: {},
    hints: tool.hints,
    isOversized: true,
  });
  if (tool.name.length > limits.mcpToolNameCharsMax) {
    const { text } = mask(tool.name);
    return onlyNamed(`${text.slice(0, characterStart(text, limits.mcpToolNameCharsMax - 1))}…`);
  }
  const json = JSON.stringify(tool);
  return json.length > limits.mcpToolCharsMax ? onlyNamed(tool.name) : JSON.parse(mask(json).text);
}
