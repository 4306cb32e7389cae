import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError } from "@modelcontextprotocol/client";
import { limits } from "../../limits";
import { McpFailure } from "./definition";
import { sentence } from "./sentence";

/** The JSON-RPC error that stands in for an answer which will never come. No server's own code is this low. */
export const brokenOffCode = -1_000_000;

/** The codes by which a server turns a request away unread, as opposed to failing in the middle of it. */
const refusalCodes = [-32_700, -32_600, -32_601, -32_602];

/** The official servers use those codes too for a tool that has run and answered badly. */
const afterTheFact = /tools\/call result|output validation|structured content/i;

export const tooLarge = `Its answer is over ${limits.mcpMessageBytesMax / 1024 ** 2} MB. Ask for less at once.`;

/** What an error of the MCP client says of the request. Whatever is not known to be harmless is `unanswered`. */
export function failureOf(error: unknown): McpFailure {
  const own = causesOf(error).find((cause) => cause instanceof McpFailure);
  if (own) return own;
  if (error instanceof SdkHttpError) return statusFailure(error);
  if (error instanceof ProtocolError) {
    if (error.code === brokenOffCode) return new McpFailure(error.message, "unanswered");
    const kind = refusalCodes.includes(error.code) && !afterTheFact.test(error.message) ? "refused" : "unanswered";
    return new McpFailure(`It reported an error (${error.code}): ${sentence(error.message)}`, kind);
  }
  return new McpFailure(explain(error), "unanswered");
}

function statusFailure({ status, data }: SdkHttpError): McpFailure {
  const said = typeof data.text === "string" && !/^\s*</.test(data.text) ? data.text.trim() : "";
  const answer = `It answered HTTP ${status}${said ? `: ${sentence(said)}` : "."}`;
  if (status >= 500 || /"code":\s*-32603/.test(said)) return new McpFailure(answer, "unanswered");
  return new McpFailure(`${answer} ${adviceFor(status)}`.trim(), status < 400 ? "unanswered" : "refused");
}

function adviceFor(status: number): string {
  if (status < 400) return "That redirect was not followed. An admin must give the connector the final address.";
  if (status === 401 || status === 403) return "It refuses the credentials, which an admin must check.";
  if (status === 429) return "It asks for fewer requests.";
  return status === 404 || status === 405
    ? "There is no MCP server at this address. Such addresses usually end in /mcp, and the older /sse is not supported."
    : "";
}

function explain(error: unknown): string {
  const code = causesOf(error).findLast((cause) => cause instanceof SdkError)?.code;
  switch (code) {
    case SdkErrorCode.RequestTimeout:
      return "It did not answer in time.";
    case SdkErrorCode.ConnectionClosed:
      return "The connection was closed.";
    case SdkErrorCode.ClientHttpUnexpectedContent:
      return "It answered with a web page or the like, and not as an MCP server. Check its address.";
    case SdkErrorCode.UnsupportedResultType:
    case SdkErrorCode.CapabilityNotSupported:
      return "It asked for further input, or for a task to be polled, which Roundtrip does not support.";
  }
  const root = causesOf(error).at(-1);
  if (code === SdkErrorCode.InvalidResult || root instanceof SyntaxError || root?.name === "ZodError") {
    return "Its answer is not valid MCP. Check that the address is that of an MCP server, and not of another API.";
  }
  return `The cause: ${sentence(root instanceof Error ? root.message : String(error))}`;
}

function causesOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...causesOf(error.cause)] : [];
}
