import { type CallToolResult, Client, type Progress, ProtocolError, type Tool } from "@modelcontextprotocol/client";
import { limits } from "../../limits";
import type { Network } from "../http/definition";
import { type ListedTool, McpFailure, type McpServer, type ServerListing } from "./definition";
import { failureOf } from "./failure";
import { HttpTransport } from "./http-transport";
import { listTools } from "./listing";
import { StdioTransport } from "./stdio-transport";

export interface CallOptions {
  signal: AbortSignal;
  /** How long the server may stay silent. A report of progress starts it again. */
  timeoutSeconds: number;
  onProgress(progress: Progress): void;
}

/** One session with a server, on whichever protocol it speaks. Its methods throw nothing but `McpFailure`. */
export interface Connection {
  readonly isOpen: boolean;
  /** Asks the server only if it has announced a change, or the latest listing is old. */
  listing(): Promise<ServerListing>;
  call(tool: ListedTool, input: Record<string, unknown>, options: CallOptions): Promise<CallToolResult>;
  close(): Promise<void>;
}

export async function connect(server: McpServer, network: Network): Promise<Connection> {
  const { target } = server;
  const opening =
    target.kind === "http"
      ? open(server, new HttpTransport(target, network), "auto")
      : // The handshake comes first, because a program on the older protocol may not survive a probe for the newer.
        open(server, new StdioTransport(target), "legacy").catch((error: unknown) => {
          if (!(error instanceof ProtocolError)) throw error;
          return open(server, new StdioTransport(target), "auto");
        });
  return opening.catch((error: unknown) => {
    throw new McpFailure(failureOf(error).message);
  });
}

async function open(
  { secrets }: McpServer,
  transport: HttpTransport | StdioTransport,
  mode: "auto" | "legacy",
): Promise<Connection> {
  let isOpen = true;
  let listed: { at: number; listing: Promise<ServerListing> } | undefined;
  const client = new Client(
    { name: "Roundtrip", version: "1" },
    {
      versionNegotiation: { mode },
      inputRequired: { autoFulfill: false },
      listChanged: { tools: { autoRefresh: false, debounceMs: 0, onChanged: forgetListing } },
      logger: {},
    },
  );
  client.onclose = () => {
    isOpen = false;
  };

  function forgetListing(): void {
    listed = undefined;
  }
  function withFate(error: unknown): unknown {
    const isAnswer = error instanceof ProtocolError || error instanceof McpFailure;
    return transport instanceof StdioTransport && transport.fate && !isAnswer
      ? new McpFailure(transport.fate, "unanswered")
      : error;
  }
  function fail(error: unknown): never {
    throw failureOf(withFate(error));
  }
  async function close(): Promise<void> {
    isOpen = false;
    if (transport instanceof HttpTransport) await endSession(transport);
    await transport.close();
  }

  await client.connect(transport, { timeout: limits.mcpConnectMs }).catch(async (error: unknown) => {
    const cause = withFate(error);
    await close();
    throw cause;
  });

  return {
    get isOpen() {
      return isOpen;
    },
    listing() {
      if (!listed || Date.now() - listed.at > limits.mcpListingMs) {
        const listing = listTools(client, secrets).catch((error: unknown) => {
          forgetListing();
          return fail(error);
        });
        listed = { at: Date.now(), listing };
      }
      return listed.listing;
    },
    call: ({ name, input: inputSchema }, input, { signal, timeoutSeconds, onProgress }) =>
      client
        .callTool(
          { name, arguments: input },
          {
            signal,
            timeout: timeoutSeconds * 1000,
            resetTimeoutOnProgress: true,
            onprogress: onProgress,
            // Without its output schema: the client would report an action that is done, but oddly answered, as refused.
            toolDefinition: { name, inputSchema: inputSchema as Tool["inputSchema"] },
          },
        )
        .catch(fail),
    close,
  };
}

/** A courtesy, so a server that is down is not waited for. */
async function endSession(transport: HttpTransport): Promise<void> {
  const timer = setTimeout(() => void transport.close(), limits.mcpGoodbyeMs);
  await transport.terminateSession().catch(() => {});
  clearTimeout(timer);
}
