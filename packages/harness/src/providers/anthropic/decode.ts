import type { SentBlock } from "../../inspect/blocks";
import { childrenOf } from "../../views/json";
import { describePicture } from "../picture";

type Fields = Record<string, unknown>;

/** `json` is the text that `message` was parsed from. */
export function decodeAnthropicMessage(
  message: Fields,
  json: string,
  isMessage: (text: string) => boolean,
): SentBlock[] {
  const { role, content } = message as { role: string; content: Fields[] };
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

function contentOfResult(content: unknown): Pick<SentBlock, "text" | "pictures"> {
  if (!Array.isArray(content)) return { text: String(content) };
  const parts: { text?: string; source?: { media_type: string; data: string } }[] = content;
  const shown = parts.map(({ text = "", source }) =>
    source ? describePicture(source.media_type, source.data) : { line: text, sha256: [] },
  );
  const pictures = shown.flatMap(({ sha256 }) => sha256);
  return { text: shown.map(({ line }) => line).join("\n"), pictures: pictures.length > 0 ? pictures : undefined };
}
