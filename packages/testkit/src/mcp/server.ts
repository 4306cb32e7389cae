import { randomUUID } from "node:crypto";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { NodeStreamableHTTPServerTransport, toNodeHandler } from "@modelcontextprotocol/node";
import { createMcpHandler, type Server } from "@modelcontextprotocol/server";
import { arrivals } from "../network/arrivals";
import { type Listener, listenOnLoopback } from "../network/listen";
import type { MockIssuer } from "./issuer";
import { type McpCall, type MockTool, serverOf } from "./tools";

export interface MockMcpOptions {
  tools: MockTool[];
  /** It speaks only this one: `new` is the stateless 2026-07-28, and `old` has a handshake and sessions. */
  protocol?: "new" | "old";
  /** It then takes only the tokens that this has issued. */
  issuer?: MockIssuer;
}

export interface MockMcp extends Listener {
  url: string;
  calls: McpCall[];
  received(n: number): Promise<McpCall>;
  /** Changes the tools, and announces that. */
  offer(tools: MockTool[]): void;
  /** As a restart does. */
  forgetSessions(): void;
  /** Answers each request for one of these methods by hand, until it is called again with none. */
  intercept(methods: string[], answer?: (response: ServerResponse, id: unknown) => void): void;
}

interface Handler {
  serve(request: IncomingMessage, response: ServerResponse, body: unknown): Promise<void>;
  announce(): void;
  forget(): void;
}

export async function startMockMcp({ tools: first, protocol = "new", issuer }: MockMcpOptions): Promise<MockMcp> {
  let tools = first;
  let intercepted: Parameters<MockMcp["intercept"]> = [[]];
  const calls = arrivals<McpCall>();
  const handler = (protocol === "new" ? stateless : withSessions)(() => serverOf(() => tools, calls.add));

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (issuer && request.url?.startsWith("/.well-known/oauth-protected-resource")) {
      response.setHeader("content-type", "application/json");
      return void response.end(JSON.stringify({ resource: url, authorization_servers: [issuer.url] }));
    }
    if (request.url !== "/mcp") return void response.writeHead(404).end("Not found");
    if (issuer && !issuer.takes(request.headers.authorization, url)) {
      return void response.writeHead(401, { "www-authenticate": 'Bearer error="invalid_token", scope="read"' }).end();
    }
    const body = request.method === "POST" ? JSON.parse(Buffer.concat(await request.toArray()).toString()) : undefined;
    const [methods, answer] = intercepted;
    return methods.includes(body?.method) ? answer?.(response, body.id) : handler.serve(request, response, body);
  }
  const listener = await listenOnLoopback(
    createServer((request, response) => serve(request, response).catch(() => response.destroy())),
  );
  const url = `http://127.0.0.1:${listener.port}/mcp`;

  return {
    ...{ ...listener, url, calls: calls.all, received: calls.received, forgetSessions: handler.forget },
    offer(next) {
      tools = next;
      handler.announce();
    },
    intercept(...given) {
      intercepted = given;
    },
  };
}

function stateless(newServer: () => Server): Handler {
  const handler = createMcpHandler(newServer, { legacy: "reject" });
  return { serve: toNodeHandler(handler), announce: () => handler.notify.toolsChanged(), forget() {} };
}

function withSessions(newServer: () => Server): Handler {
  const sessions = new Map<unknown, { server: Server; transport: NodeStreamableHTTPServerTransport }>();
  return {
    async serve(request, response, body) {
      const id = request.headers["mcp-session-id"];
      if (id)
        return sessions.get(id)?.transport.handleRequest(request, response, body) ?? void response.writeHead(404).end();
      const server = newServer();
      const transport: NodeStreamableHTTPServerTransport = new NodeStreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (created) => void sessions.set(created, { server, transport }),
      });
      await server.connect(transport);
      return transport.handleRequest(request, response, body);
    },
    announce() {
      for (const { server } of sessions.values()) void server.sendToolListChanged().catch(() => {});
    },
    forget: () => sessions.clear(),
  };
}
