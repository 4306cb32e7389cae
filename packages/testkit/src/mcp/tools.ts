import { type CallToolResult, ProtocolError, Server, type Tool } from "@modelcontextprotocol/server";

export interface McpCall {
  name: string;
  input: Record<string, unknown>;
  /** The request's Authorization header. */
  authorization: string | null;
  /** Aborts when the client cancels. */
  signal: AbortSignal;
  progress(done: number, total: number, message?: string): Promise<void>;
}

/** Without `run`, it answers with its arguments as JSON. */
export type MockTool = Partial<Omit<Tool, "name">> & {
  name: string;
  run?(call: McpCall): CallToolResult | Promise<CallToolResult>;
};

export function textResult(text: string): CallToolResult {
  return { content: [{ type: "text", text }] };
}

/** A real MCP server, which lists its tools as they are given, however odd, two to a page unless they are hundreds. */
export function serverOf(tools: () => readonly MockTool[], onCall: (call: McpCall) => void = () => {}): Server {
  const server = new Server({ name: "mock", version: "1.0" }, { capabilities: { tools: { listChanged: true } } });
  server.setRequestHandler("tools/list", ({ params }) => {
    const start = Number(params?.cursor ?? 0);
    const toolsPerPage = tools().length > 200 ? 100 : 2;
    const page = tools().slice(start, start + toolsPerPage);
    const nextCursor = start + toolsPerPage < tools().length ? `${start + toolsPerPage}` : undefined;
    return {
      tools: page.map(({ run: _run, ...tool }) => ({ inputSchema: { type: "object" as const }, ...tool })),
      nextCursor,
    };
  });
  server.setRequestHandler("tools/call", ({ params }, { mcpReq, http }) => {
    const tool = tools().find(({ name }) => name === params.name);
    if (!tool) throw new ProtocolError(-32_602, `There is no tool ${params.name}.`);
    const progressToken = mcpReq._meta?.progressToken ?? 0;
    const call: McpCall = {
      name: params.name,
      input: params.arguments ?? {},
      authorization: http?.req?.headers.get("authorization") ?? null,
      signal: mcpReq.signal,
      progress: (progress, total, message) =>
        mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total, message } }),
    };
    onCall(call);
    return tool.run?.(call) ?? textResult(JSON.stringify(call.input));
  });
  return server;
}
