import { z } from "zod";
import { limits } from "./limits";

const Text = z.object({ type: z.literal("text"), text: z.string() });
const ResultText = z.union([z.string(), z.array(Text).transform((blocks) => blocks.map(({ text }) => text).join(""))]);
const Block = z.union([
  Text,
  z.object({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.record(z.string(), z.unknown()) }),
  z.object({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: ResultText.default(""),
    is_error: z.boolean().default(false),
  }),
  // A thread that began with a real model may hold thinking or images, which mean nothing to a script.
  z.object({ type: z.string() }).transform(() => ({ type: "other" as const })),
]);

export const Message = z.object({
  role: z.string(),
  content: z.preprocess(
    (value) => (typeof value === "string" ? [{ type: "text", text: value }] : value),
    z.array(Block),
  ),
});
export type Message = z.output<typeof Message>;

export type Call = { name: string; input: Record<string, unknown> };
export type Result = { text: string; isError: boolean };

/** One message from the person and what came of it. A call that was made again has several results, in order. */
export type Ask = {
  request: string /** All of the message, where `request` is its start. */;
  whole: string;
  lastSaid: string;
  results: Map<string, Result[]>;
};

export function keyOf({ name, input }: Call): string {
  return JSON.stringify([name, Object.entries(input).sort()]);
}

export function asksIn(messages: Message[]): Ask[] {
  const asks: Ask[] = [];
  const callKeys = new Map<string, string>();
  for (const { role, content } of messages) {
    for (const block of content) {
      const current = asks.at(-1);
      if (block.type === "text" && role === "user" && !block.text.startsWith("<harness>")) {
        const request = block.text.slice(0, limits.requestCharsMax).toWellFormed();
        asks.push({ request, whole: block.text, lastSaid: "", results: new Map() });
      } else if (block.type === "text" && role === "assistant" && current) {
        current.lastSaid = block.text;
      } else if (block.type === "tool_use") {
        callKeys.set(block.id, keyOf(block));
      } else if (block.type === "tool_result") {
        const key = callKeys.get(block.tool_use_id) ?? "";
        const result = { text: block.content, isError: block.is_error };
        current?.results.set(key, [...(current.results.get(key) ?? []), result]);
      }
    }
  }
  return asks;
}
