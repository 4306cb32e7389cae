import type { FetchLike } from "@modelcontextprotocol/client";
import { limits } from "../../limits";
import type { Network } from "../http/definition";
import { McpFailure } from "./definition";
import { tooLarge } from "./failure";

const [lineFeed, carriageReturn] = [10, 13];

/** A `fetch` for the MCP client, which would read an answer of any size. `onOverflow` hears of the request's body. */
export function cappedFetch(network: Network, onOverflow?: (sent: unknown) => void): FetchLike {
  return async (url, init) => {
    // As for HTTP connectors: an action that meets an idle connection just as it closes has an unknown outcome.
    const headers = {
      "user-agent": "Roundtrip",
      ...Object.fromEntries(new Headers(init?.headers)),
      connection: "close",
    };
    const response = await network.fetch(url, { ...init, headers }).catch((error: unknown) => {
      throw error instanceof Error && network.wasNeverSent(error) ? new McpFailure(error.message) : error;
    });
    const isStream = response.headers.get("content-type")?.startsWith("text/event-stream") === true;
    const body = response.body?.pipeThrough(cap(isStream, () => onOverflow?.(init?.body)));
    const { status, statusText } = response;
    return new Response(body, { status, statusText, headers: [...response.headers] });
  };
}

/** A stream of events may go on for as long as it likes, so there the cap is on each event. */
function cap(isStream: boolean, onOverflow: () => void): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, controller) {
      bytes = isStream && holdsBlankLine(chunk) ? chunk.length : bytes + chunk.length;
      if (bytes <= limits.mcpMessageBytesMax) return controller.enqueue(chunk);
      onOverflow();
      controller.error(new McpFailure(tooLarge, "unanswered"));
    },
  });
}

function holdsBlankLine(chunk: Uint8Array): boolean {
  for (let at = chunk.indexOf(lineFeed); at >= 0; at = chunk.indexOf(lineFeed, at + 1)) {
    if (chunk[at + 1] === lineFeed || (chunk[at + 1] === carriageReturn && chunk[at + 2] === lineFeed)) return true;
  }
  return false;
}
