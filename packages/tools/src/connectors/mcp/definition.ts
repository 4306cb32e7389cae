import type { JsonSchema } from "../json-schema";

/** How to reach one MCP server. */
export type McpTarget =
  | { kind: "http"; url: string; headers: Readonly<Record<string, string>>; bearer?: Bearer }
  | { kind: "stdio"; command: string; args: readonly string[]; env: Readonly<Record<string, string>> };

/** A server as one party sees it. Everyone who gives the same `key` shares one connection, and so one program. */
export interface McpServer {
  key: string;
  /** Changes with the target. A connection of another revision is closed once its calls have ended. */
  revision: string;
  target: McpTarget;
  /** Every credential that its requests carry, which may be newer than a run's mask. */
  secrets(): Promise<string[]>;
}

/** One person's token. Each of these throws an `McpFailure` that says what the person must do. */
export interface Bearer {
  token(): Promise<string>;
  /** Gives a token to try in place of one that the server has refused. */
  renew(refused: string): Promise<string>;
  /** The server has refused a renewed token too, or wants a scope that the token lacks. */
  giveUp(token: string, neededScope?: string): Promise<never>;
}

/** What a server says of one tool. Any change to it needs a review. */
export interface ListedTool {
  name: string;
  description: string;
  input: JsonSchema;
  output?: JsonSchema;
  /** Nothing but its name was kept. If the name itself was too long, it is cut and ends in an ellipsis. */
  isOversized?: true;
  /** The server's own claims, with the protocol's defaults filled in. */
  hints: { readOnly: boolean; idempotent: boolean; destructive: boolean };
}

export interface ServerListing {
  server: { name: string; version: string; protocol: string };
  /** By name. */
  tools: ListedTool[];
}

/** Why a request to a server has no result. Its message is whole sentences. */
export class McpFailure extends Error {
  constructor(
    message: string,
    /** `refused` is the server's own word that it did not act. `expired` means that it has forgotten the session. */
    readonly kind: "unsent" | "refused" | "expired" | "unanswered" = "unsent",
  ) {
    super(message);
  }

  // By shape, because the web server loads this module more than once.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return value instanceof Error && value.name === "McpFailure";
  }

  override readonly name = "McpFailure";
}
