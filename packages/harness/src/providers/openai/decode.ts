import type { SentBlock } from "../../inspect/blocks";
import { describePicture } from "../picture";
import { errorMark } from "./encode";

interface Part {
  type: string;
  text?: string;
  thinking?: { text: string }[];
  image_url?: { url: string };
}

type Message = {
  role: string;
  content: string | Part[] | null;
  tool_call_id?: string;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  reasoning?: string;
  reasoning_content?: string;
  reasoning_details?: { text?: string; summary?: string }[];
};

/** A message that holds only a list of texts reads the same in both formats. */
export function isOpenAiMessage(message: Record<string, unknown>): message is Message {
  const { content } = message;
  if (!Array.isArray(content)) return typeof content === "string" || content === null;
  return content.some((part: Part) => part.type === "image_url" || Array.isArray(part.thinking));
}

export function decodeOpenAiMessage(message: Message, isMessage: (text: string) => boolean): SentBlock[] {
  const { role, content, tool_call_id: callId, tool_calls: calls = [], reasoning_details: details } = message;
  if (role === "system") return [{ kind: "instructions", text: String(content) }];
  if (role === "tool") {
    const isError = String(content).startsWith(errorMark) || undefined;
    return [
      { kind: "result", callId: String(callId), text: String(content).slice(isError ? errorMark.length : 0), isError },
    ];
  }

  const parts = typeof content === "string" ? [{ type: "text", text: content }] : (content ?? []);
  const reasoning =
    details?.map(({ text, summary }) => text ?? summary ?? "").join("") ??
    (message.reasoning || message.reasoning_content || undefined);
  return [
    ...(reasoning === undefined ? [] : [{ kind: "thinking", text: String(reasoning) } as const]),
    ...parts.map(({ text = "", thinking, image_url }: Part): SentBlock => {
      if (thinking) return { kind: "thinking", text: thinking.map((part) => part.text).join("") };
      if (image_url) return decodePicture(image_url.url);
      return { kind: role === "assistant" ? "text" : isMessage(text) ? "message" : "note", text: String(text) };
    }),
    ...calls.map(
      ({ id, function: { name, arguments: text } }): SentBlock => ({
        kind: "call",
        callId: String(id),
        name: String(name),
        text: String(text),
      }),
    ),
  ];
}

function decodePicture(url: string): SentBlock {
  const { line, sha256 } = describePicture(
    url.slice("data:".length, url.indexOf(";")),
    url.slice(url.indexOf(",") + 1),
  );
  return { kind: "note", text: line, pictures: [sha256] };
}
