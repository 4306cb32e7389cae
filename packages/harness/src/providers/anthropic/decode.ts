import { createHash } from "node:crypto";
import type { SentBlock, SentPiece } from "../../inspect/blocks";
import { childrenOf, indentJson } from "../../views/json";

type Fields = Record<string, unknown>;

/**
 * Reads one piece of a body that `encodeRequest` wrote. People's texts and the harness's look alike in it, so
 * `isMessage` says which are people's.
 */
export function decodePiece(piece: string, isMessage: (text: string) => boolean): SentPiece {
  if (piece.startsWith("{")) {
    const head: Fields = JSON.parse(`${piece}}`);
    const settings = Object.entries(head).map(([name, value]) => [name, JSON.stringify(value)]);
    return { blocks: [], settings: Object.fromEntries(settings) };
  }
  const [opening = "", field] = /^,(?:"(\w+)":\[?)?/.exec(piece) ?? [];
  const rest = piece.slice(opening.length);
  if (field === "system") {
    const parts: Fields[] = JSON.parse(`[${rest}`);
    return { blocks: parts.map(({ text }) => ({ kind: "instructions", text: String(text) })) };
  }
  if (field === "tools") {
    const tools: Fields[] = JSON.parse(`[${rest}`);
    return {
      blocks: [{ kind: "tools", name: tools.map(({ name }) => name).join(", "), text: indentJson(`[${rest}`) }],
    };
  }
  return { blocks: rest.startsWith("{") ? decodeMessage(rest, isMessage) : [] };
}

function decodeMessage(json: string, isMessage: (text: string) => boolean): SentBlock[] {
  const { role, content }: { role: string; content: Fields[] } = JSON.parse(json);
  // Parsed, a call's arguments would lose the order of their keys and the digits of long numbers.
  const written = role === "assistant" ? childrenOf(childrenOf(json).at(-1) ?? "") : [];
  return content.map((block, index): SentBlock => {
    switch (block.type) {
      case "text": {
        const text = String(block.text);
        if (role === "assistant") return { kind: "text", text };
        return { kind: isMessage(text) ? "message" : "note", text };
      }
      case "thinking":
        return { kind: "thinking", text: String(block.thinking) };
      case "tool_use": {
        const text = childrenOf(written[index] ?? "").at(-1) ?? "";
        return { kind: "call", name: String(block.name), callId: String(block.id), text };
      }
      case "tool_result": {
        const isError = block.is_error === true || undefined;
        return { kind: "result", callId: String(block.tool_use_id), ...contentOfResult(block.content), isError };
      }
      default:
        return { kind: "other", name: String(block.type), text: JSON.stringify(block) };
    }
  });
}

/** A picture gets a line of its own, with its format and size. */
function contentOfResult(content: unknown): Pick<SentBlock, "text" | "pictures"> {
  if (!Array.isArray(content)) return { text: String(content) };
  const parts: { text?: string; source?: { media_type?: string; data?: string } }[] = content;
  const lines = parts.map(
    ({ text, source }) =>
      text ?? `[Picture: ${source?.media_type}, ${Buffer.byteLength(String(source?.data), "base64")} bytes]`,
  );
  const pictures = parts.flatMap(({ source }) =>
    source?.data ? createHash("sha256").update(source.data, "base64").digest("hex") : [],
  );
  return { text: lines.join("\n"), pictures: pictures.length > 0 ? pictures : undefined };
}
