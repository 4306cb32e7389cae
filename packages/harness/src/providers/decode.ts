import type { SentPiece } from "../inspect/blocks";
import { indentJson } from "../views/json";
import { decodeAnthropicMessage } from "./anthropic/decode";
import { decodeOpenAiMessage, isOpenAiMessage } from "./openai/decode";

type Fields = Record<string, unknown>;

/**
 * Reads one piece of a body that an adapter wrote. A thread can hold both formats, so the piece's shape says which it
 * is. People's texts and the harness's look alike in it, so `isMessage` says which are people's.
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
    const tools: { name?: string; function?: { name: string } }[] = JSON.parse(`[${rest}`);
    const name = tools.map((tool) => tool.function?.name ?? tool.name).join(", ");
    return { blocks: [{ kind: "tools", name, text: indentJson(`[${rest}`) }] };
  }
  if (!rest.startsWith("{")) return { blocks: [] };
  const message: Fields = JSON.parse(rest);
  return {
    blocks: isOpenAiMessage(message)
      ? decodeOpenAiMessage(message, isMessage)
      : decodeAnthropicMessage(message, rest, isMessage),
  };
}
