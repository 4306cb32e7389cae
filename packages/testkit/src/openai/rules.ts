import { refuse } from "../model/refusal";
import { type AssistantMessage, type Chat, type Message, reasoningOf } from "./body";
import { habitsOf, type ModelTraits, type ServerName } from "./servers";

/** By signature, the reasoning or the call that it was issued for. */
export type Signatures = Map<string, string>;

const noTools: Partial<Record<ServerName, [string, number?]>> = {
  vllm: ['"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  "llama.cpp": ["tools param requires --jinja flag", 500],
  openrouter: ["No endpoints found that support tool use.", 404],
};

/** Throws for the first rule that the request breaks. */
export function checkChat(chat: Chat, server: ServerName, traits: ModelTraits, signatures: Signatures): void {
  const { refuses, limitField } = habitsOf[server];
  const refused = refuses.find((field) => field in chat);
  if (refused === "max_tokens")
    refuse(
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
  if (refused) refuse(`Unknown field "${refused}".`);
  // A real server would write without end, and past any hold.
  if (!chat[limitField]) refuse(`The output limit is not in ${limitField}, the only field that this server reads.`);
  if (chat.tools && !traits.tools) refuse(...(noTools[server] ?? [`${chat.model} does not support tools`]));

  const { messages } = chat;
  if (messages.findLastIndex(({ role }) => role === "system") > 0) refuse("A system message must be the first.");
  if (!messages.some(({ role }) => role === "user") || messages.at(-1)?.role === "assistant")
    refuse("Expected last role User or Tool.");
  checkCalls(messages, server);
  for (const [index, message] of messages.entries()) {
    if (message.role === "assistant") checkReply(message, server, signatures);
    if (message.role !== "user") continue;
    const before = messages[index - 1]?.role;
    if (server === "mistral" && before === "tool") refuse("Unexpected role 'user' after role 'tool'");
    if (!traits.vision && Array.isArray(message.content) && message.content.some(({ type }) => type === "image_url"))
      refuse("Invalid content type. image_url is only supported by certain models.");
  }
}

function checkCalls(messages: Message[], server: ServerName): void {
  const used = new Set<string>();
  let awaited = new Set<string>();
  for (const message of [...messages, { role: "user" } as const]) {
    if (message.role === "tool") {
      if (awaited.delete(message.tool_call_id)) continue;
      refuse("Messages with role 'tool' must be a response to a preceding message with 'tool_calls'.");
    }
    if (awaited.size > 0) refuse(`The following tool_call_ids did not have response messages: ${[...awaited]}`);
    const calls = message.role === "assistant" ? (message.tool_calls ?? []) : [];
    for (const { id, function: called } of calls) {
      if (!habitsOf[server].callIds.test(id))
        refuse(`Tool call id was ${id} but must match ${habitsOf[server].callIds}.`);
      if (used.has(id)) refuse(`Duplicate tool call id ${id}.`);
      if (!isObject(called.arguments)) refuse("invalid tool call arguments");
      used.add(id);
    }
    awaited = new Set(calls.map(({ id }) => id));
  }
}

function checkReply(message: AssistantMessage, server: ServerName, signatures: Signatures): void {
  const { content, tool_calls: calls = [], reasoning_details: details = [] } = message;
  if (!content && calls.length === 0) refuse("Assistant message must have either content or tool_calls.");
  const own = habitsOf[server].reasoning;
  const foreign = ["reasoning", "reasoning_content", "reasoning_details"].find(
    (field) => field in message && field !== own,
  );
  if (foreign || (Array.isArray(content) && own !== "thinking"))
    refuse(`Extra inputs are not permitted: ${foreign ?? "thinking"}`);
  if (server === "deepseek" && calls.length > 0 && reasoningOf(message) === undefined)
    refuse("The `reasoning_content` in the thinking mode must be passed back to the API.");
  if (details.some(({ signature = "", text = "" }) => signatures.get(signature) !== text))
    refuse("Invalid `signature` in `thinking` block");

  const [first] = calls;
  if (server !== "gemini") {
    if (calls.some((call) => call.extra_content)) refuse("Extra inputs are not permitted: extra_content");
  } else if (first) {
    const signature =
      first.extra_content?.google.thought_signature ?? refuse("Function call is missing a thought_signature.");
    if (signature !== "skip_thought_signature_validator" && signatures.get(signature) !== first.function.name)
      refuse("Corrupted thought signature.");
  }
}

function isObject(json: string): boolean {
  try {
    return JSON.parse(json).constructor === Object;
  } catch {
    return false;
  }
}
