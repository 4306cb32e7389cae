import { refuse } from "../../model/refusal";
import { type Block, type Body, type Message, nestedBlocks, placedBlocks } from "../body";
import type { Traits } from "../models";

const blocksByRole: Record<Message["role"], Block["type"][]> = {
  user: ["text", "image", "document", "tool_result"],
  assistant: ["text", "tool_use", "thinking", "redacted_thinking"],
  system: ["text"],
};

export function checkMessages(body: Body, traits: Traits): void {
  for (const [index, message] of body.messages.entries()) {
    checkContent(message, index, index === body.messages.length - 1);
    if (message.role === "system") checkSystemMessage(body.messages, index, traits);
  }
  for (const { block, role, path } of placedBlocks(body.messages)) {
    if (!blocksByRole[role].includes(block.type)) {
      refuse(`${path}: \`${block.type}\` blocks are not permitted in \`${role}\` messages`);
    }
  }
  for (const [index, block] of body.system.entries()) checkText(block, `system.${index}`);
  for (const { block, role, path } of nestedBlocks(body.messages)) {
    if (block.type !== "text") continue;
    checkText(block, path);
    if (role === "user" && block.citations?.length) refuse(`${path}: \`citations\` are not permitted on user text`);
  }
}

/** For a request that ends on an assistant message, other than one resuming a `pause_turn`. */
export function checkPrefill(last: Message, traits: Traits): void {
  if (!traits.prefill) {
    refuse("This model does not support assistant message prefill. The conversation must end with a user message.");
  }
  const block = last.content.at(-1);
  if (block?.type === "text" && block.text !== block.text.trimEnd()) {
    refuse("messages: final assistant content cannot end with trailing whitespace");
  }
}

function checkContent({ role, content }: Message, index: number, isLast: boolean): void {
  const path = `messages.${index}`;
  if (content.length === 0 && role === "user") refuse(`${path}: user messages must have non-empty content`);
  if (content.length === 0 && !(role === "assistant" && isLast)) {
    refuse(`${path}: all messages must have non-empty content except for the optional final assistant message`);
  }
  if (role === "assistant" && content.at(-1)?.type === "thinking") {
    refuse(`${path}: The final block in an assistant message cannot be \`thinking\`.`);
  }
}

function checkSystemMessage(messages: Message[], index: number, traits: Traits): void {
  const path = `messages.${index}`;
  if (!traits.systemRole) refuse(`${path}: role 'system' is not supported on this model`);
  if (messages[index - 1]?.role !== "user") refuse(`${path}: role 'system' must follow a 'user' message`);
  if ((messages[index + 1]?.role ?? "assistant") !== "assistant") {
    refuse(`${path}: role 'system' must be last or be followed by an 'assistant' message`);
  }
}

function checkText(block: Extract<Block, { type: "text" }>, path: string): void {
  if (block.text === "" && block.cache_control) refuse(`${path}: cache_control cannot be set for empty text blocks`);
  if (block.text === "") refuse(`${path}: text content blocks must be non-empty`);
  if (block.text.trim() === "") refuse(`${path}: text content blocks must contain non-whitespace text`);
}
