import { SdkErrorCode } from "@modelcontextprotocol/client";
import { DEFAULT_INHERITED_ENV_VARS, StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { limits } from "../../limits";
import { McpFailure, type McpTarget } from "./definition";
import { causesOf, failureOf, sentence, tooLarge } from "./failure";
import { setToolsAside } from "./listing";

export interface Program {
  transport: StdioClientTransport;
  /** As `failureOf`, and it knows why the program is not running. */
  explain(error: unknown): McpFailure;
}

/** The client would pass these on from the service's environment. A variable that is undefined is left out. */
const withheld = Object.fromEntries(DEFAULT_INHERITED_ENV_VARS.map((name) => [name, undefined]));

/** A program that gets its own variables and the search path, and nothing else of the service's. */
export function programOf({ command, args, env }: Extract<McpTarget, { kind: "stdio" }>): Program {
  const transport = new StdioClientTransport({
    command,
    args: [...args],
    env: { ...withheld, PATH: process.env.PATH, ...env } as Record<string, string>,
    // The same in every process, and not a folder that holds the service's files or that anyone can write to.
    cwd: "/",
    stderr: "pipe",
    maxBufferSize: limits.mcpMessageBytesMax,
  });
  let said = "";
  let hasFlooded = false;
  transport.stderr?.on("data", (chunk: Buffer) => {
    said += chunk.toString();
    // From the start of a word, so that no secret is halved.
    if (said.length > limits.mcpErrorCharsMax) said = said.slice(-limits.mcpErrorCharsMax).replace(/^\S*/, "");
  });
  // The client passes each message and error to the handler that it finds here, ahead of its own.
  transport.onmessage = setToolsAside;
  transport.onerror = ({ message }) => {
    hasFlooded ||= message.includes("exceeded maximum size");
  };

  function explain(error: unknown): McpFailure {
    const codes = causesOf(error).map((cause) => ("code" in cause ? cause.code : undefined));
    if (codes.includes("ENOENT"))
      return new McpFailure(`The program "${command}" was not found. Give its whole path, and its arguments apart.`);
    if (codes.includes("EACCES"))
      return new McpFailure(`The program "${command}" may not be run by the service's user.`);
    if (!codes.includes(SdkErrorCode.ConnectionClosed) && !codes.includes(SdkErrorCode.NotConnected))
      return failureOf(error);
    const exited = `The program exited.${said.trim() && ` Its last words: ${sentence(said)}`}`;
    return new McpFailure(hasFlooded ? tooLarge : exited, "unanswered");
  }
  return { transport, explain };
}
