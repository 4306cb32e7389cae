import { afterAll, beforeAll, expect, test } from "vitest";
import { type MockAnthropic, says, startMockAnthropic } from "../index";

let mock: MockAnthropic;
beforeAll(async () => {
  mock = await startMockAnthropic();
  mock.respond(() => says("Fine."));
});
afterAll(() => mock.close());

const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const system = { role: "system", content: "It is Friday." };
const text = (text, rest) => ({ type: "text", text, ...rest });
const use = (id, rest) => ({ type: "tool_use", id, name: "look", input: {}, ...rest });
const result = (id, rest) => ({ type: "tool_result", tool_use_id: id, content: "found", ...rest });
const tool = (schema, rest) => ({ name: "look", input_schema: { type: "object", ...schema }, ...rest });
const cached = (ttl) => text("Hi", { cache_control: { type: "ephemeral", ttl } });
const media = (type, media_type, bytes) => ({
  type,
  source: { type: "base64", media_type, data: Buffer.from(bytes).toString("base64") },
});
const gif = (side, mediaType = "image/gif") =>
  media("image", mediaType, [...Buffer.from("GIF89a"), side & 255, side >> 8, 1, 0, 0, 0, 0]);
const pdf = (content) => media("document", "application/pdf", `%PDF-1.7\n${content}`);
const hi = user(text("Hi"));
const chat = (...messages) => ({ messages });
const answered = (...results) => chat(hi, assistant(use("a")), user(...results));
const thought = { type: "thinking", thinking: "Hm", signature: "made-up" };
const haiku = { model: "claude-haiku-4-5" };
const budget = (budget_tokens) => ({ ...haiku, thinking: { type: "enabled", budget_tokens } });

async function post(fields, headers = {}) {
  const defaults = { model: "claude-sonnet-5-6", max_tokens: 2000, messages: [hi] };
  const response = await fetch(`${mock.url}/v1/messages`, {
    method: "POST",
    headers: { authorization: `Bearer ${mock.apiKey}`, "anthropic-version": "2026-10-21", ...headers },
    body: typeof fields === "string" ? fields : JSON.stringify({ ...defaults, ...fields }),
  });
  return { status: response.status, error: (await response.json()).error };
}

test.each([
  ["a temperature", { temperature: 1 }, "temperature: Extra inputs"],
  ["top_k", { top_k: 5 }, "top_k: Extra inputs"],
  ["a document from the assistant", chat(hi, assistant(pdf("")), hi), "not permitted in `assistant`"],
  ["citations on user text", chat(user(text("Hi", { citations: [{}] }))), "`citations` are not permitted"],
  ["an unanswered call", answered(text("Hi")), "without `tool_result` blocks immediately after: a"],
  ["one of two calls unanswered", chat(hi, assistant(use("a"), use("b")), user(result("a"))), "after: b"],
  ["text before a result", answered(text("Hi"), result("a")), "without `tool_result`"],
  ["an orphan result", chat(user(result("a"))), "unexpected `tool_use_id` found in `tool_result` blocks"],
  ["two results for a call", answered(result("a"), result("a")), "each tool_use must have a single result"],
  ["a reused id", chat(hi, assistant(use("a")), user(result("a")), assistant(use("a")), user(result("a"))), "unique"],
  ["a dot in an id", chat(hi, assistant(use("a.b")), user(result("a.b"))), "String should match pattern"],
  ["text as input", chat(hi, assistant(use("a", { input: "{}" })), user(result("a"))), "Input should be an object"],
  ["a list as input", chat(hi, assistant(use("a", { input: [] })), user(result("a"))), "Input should be an object"],
  ["an empty error", answered(result("a", { is_error: true, content: "" })), "cannot be empty if `is_error`"],
  ["an image in an error", answered(result("a", { is_error: true, content: [gif(1)] })), "must be type `text`"],
  ["status with is_error", answered(result("a", { is_error: true, status: "failed" })), "cannot both be set"],
  ["a dot in a tool name", { tools: [tool({}, { name: "a.b" })] }, "tools.0.name: String should match pattern"],
  ["two tools of one name", { tools: [tool(), tool()] }, "Tool names must be unique."],
  ["a schema without a type", { tools: [tool({ type: undefined })] }, "input_schema.type: Field required"],
  ["an array schema", { tools: [tool({ type: "array" })] }, "Input should be 'object'"],
  ["a root anyOf", { tools: [tool({ anyOf: [] })] }, "does not support oneOf, allOf, or anyOf at the top level"],
  ["a space in a property", { tools: [tool({ properties: { "a b": {} } })] }, "Property keys should match pattern"],
  ["nullable on 5.6", { tools: [tool({ properties: { a: { nullable: true } } })] }, "'nullable' is not supported"],
  ["null tools", { tools: null }, "tools: Input should be a valid array"],
  ["only deferred tools", { tools: [tool({}, { defer_loading: true })] }, "At least one tool"],
  ["forcing an unlisted tool", { ...haiku, tool_choice: { type: "tool", name: "x" } }, "'x' not found"],
  ["forcing a tool on 5.6", { tools: [tool()], tool_choice: { type: "any" } }, '"any" are not supported'],
  ["forcing a tool while thinking", { ...budget(1024), tool_choice: { type: "any" } }, "Thinking may not be enabled"],
  ["empty text", chat(user(text(""))), "messages.0.content.0: text content blocks must be non-empty"],
  ["blank text", chat(hi, assistant(text("\n")), hi), "must contain non-whitespace text"],
  ["blank instructions", { system: [text(" ")] }, "system.0: text content blocks must contain"],
  ["an empty user message", chat({ role: "user", content: "" }), "user messages must have non-empty content"],
  ["no messages", chat(), "at least one message is required"],
  ["an empty assistant message", chat(hi, assistant(), hi), "all messages must have non-empty content"],
  ["a prefill", chat(hi, assistant(text("So"))), "This model does not support assistant message prefill."],
  ["a prefill ending in a space", { ...haiku, ...chat(hi, assistant(text("So "))) }, "trailing whitespace"],
  ["a forged signature", chat(hi, assistant(thought, text("So")), hi), "Invalid `signature` in `thinking` block"],
  ["forged redaction", chat(hi, assistant({ type: "redacted_thinking", data: "x" }), hi), "Invalid `data` in"],
  ["thinking as the last block", chat(hi, assistant(thought), hi), "final block in an assistant message"],
  ["thinking from the user", chat(user(thought)), "not permitted in `user`"],
  ["a breakpoint on thinking", chat(hi, assistant({ ...thought, cache_control: {} }), hi), "Extra inputs"],
  ["a thinking budget on 5.6", { ...budget(1024), model: "claude-opus-5-6" }, '"thinking.type.enabled" is not'],
  ["thinking off on 5.6", { thinking: { type: "disabled" } }, '"thinking.type.disabled" is not supported'],
  ["adaptive thinking on 4.5", { ...haiku, thinking: { type: "adaptive" } }, "adaptive thinking is not supported"],
  ["a budget under 1024", budget(1023), "greater than or equal to 1024"],
  ["a budget of max_tokens", budget(2000), "`max_tokens` must be greater"],
  ["effort on Haiku 4.5", { ...haiku, output_config: { effort: "low" } }, "does not support effort"],
  ["xhigh on Opus 4.6", { model: "claude-opus-4-6", output_config: { effort: "xhigh" } }, "does not support effort"],
  ["a system message on Sonnet 5", { model: "claude-sonnet-5", ...chat(hi, system) }, "not supported on this model"],
  ["a system message first", chat(system, hi), "must follow a 'user' message"],
  ["a system message before a user's", chat(hi, system, hi), "must be last or be followed"],
  ["an unknown field", { colour: "red" }, "colour: Extra inputs are not permitted"],
  ["a beta field without its header", { context_management: {} }, "context_management: Extra inputs"],
  ["five breakpoints", { cache_control: { type: "ephemeral" }, system: Array(4).fill(cached()) }, "Found 5."],
  ["1h after 5m", chat(user(cached("5m"), cached("1h"))), "must not come after"],
  ["two TTLs on the last block", { cache_control: { type: "ephemeral" }, ...chat(user(cached("1h"))) }, "must match"],
  ["a breakpoint on empty text", chat(user({ ...cached(), text: "" })), "cannot be set for empty text blocks"],
  ["half an emoji", chat(user(text("\ud83d"))), "not valid JSON: no low surrogate in string"],
  ["half an emoji under a repeated key", '{"a":"\\ud83d","a":1}', "no low surrogate in string"],
  ["broken JSON", "{", "The request body is not valid JSON"],
  ["too long a prompt", { ...haiku, ...chat(user(text("x".repeat(800_004)))) }, "200001 tokens > 200000 maximum"],
  ["too high a max_tokens", { ...haiku, max_tokens: 64_001 }, "max_tokens: 64001 > 64000"],
  ["a TIFF", chat(user(gif(1, "image/tiff"))), "media_type: Input should be"],
  ["a GIF labelled as PNG", chat(user(gif(1, "image/png"))), "Could not process image"],
  ["an empty image", chat(user(media("image", "image/png", ""))), "Could not process image"],
  ["an image over 10 MB", chat(user(media("image", "image/png", Buffer.alloc(8e6)))), "exceeds 10 MB"],
  ["an image over 8000 px", chat(user(gif(8001))), "8000 pixels"],
  ["21 images over 2000 px", chat(user(...Array(21).fill(gif(2001)))), "2000 pixels"],
  ["101 images on Haiku 4.5", { ...haiku, ...chat(user(...Array(101).fill(gif(1)))) }, "too many images"],
  ["an encrypted PDF", chat(user(pdf("/Encrypt"))), "Could not process PDF"],
  ["601 pages", chat(user(pdf("/Type /Page\n".repeat(601)))), "600 PDF pages"],
])("refuses %s", async (_name, fields, message) => {
  const { status, error } = await post(fields);
  expect({ status, ...error }).toMatchObject({
    status: 400,
    type: "invalid_request_error",
    message: expect.stringContaining(message),
  });
  expect(mock.refused.at(-1)).toBe(error.message);
});

test.each([
  ["a wrong key", {}, { authorization: "Bearer other" }, 401, "authentication_error"],
  ["no key", {}, { authorization: "" }, 401, "authentication_error"],
  ["an unknown model", { model: "claude-sonnet-4-5" }, {}, 404, "not_found_error"],
  ["a body over 32 MB", " ".repeat(32 * 1024 * 1024 + 1), {}, 413, "request_too_large"],
])("refuses %s", async (_name, fields, headers, status, type) => {
  expect(await post(fields, headers)).toMatchObject({ status, error: { type } });
});

const twoCalls = assistant(use("a"), use("b"));

test.each([
  ["consecutive messages of one role", chat(hi, hi, assistant(text("A")), assistant(text("B")), hi)],
  ["results in any order", chat(hi, twoCalls, user(result("b"), result("a")))],
  ["results split over messages", chat(hi, twoCalls, user(result("a")), user(result("b")))],
  ["text after results", answered(result("a"), text("And?"))],
  ["an empty result", answered(result("a", { content: "" }))],
  ["a call to a tool no longer listed", { tools: [tool({}, { name: "other" })], ...answered(result("a")) }],
  ["a tool turn without thinking", { thinking: { type: "adaptive" }, ...answered(result("a")) }],
  ["a system message after results", chat(hi, assistant(use("a")), user(result("a")), system)],
  ["a prefill on Haiku 4.5", { ...haiku, ...chat(hi, assistant(text("So"))) }],
  ["a thinking budget on Haiku 4.5", budget(1024)],
  ["between_tools on Sonnet 5.5", { model: "claude-sonnet-5-5", thinking: { type: "between_tools" } }],
  ["forcing a tool on Haiku 5.5", { model: "claude-haiku-5-5", tools: [tool()], tool_choice: { type: "any" } }],
  ["a property named nullable", { tools: [tool({ properties: { nullable: { type: "boolean" } } })] }],
  ["four breakpoints, 1h first", chat(user(cached("1h"), cached(), cached(), cached()))],
  ["NUL and a whole emoji", chat(user(text("a\u0000b 😀")))],
  ["an image and a PDF", chat(user(gif(8000), pdf("/Type /Page")))],
  ["a temperature on the old version", { temperature: 1 }, { "anthropic-version": "2023-06-01" }],
  ["a beta field with its header", { context_management: {} }, { "anthropic-beta": "context-management-2025-06-27" }],
])("accepts %s", async (_name, fields, headers = {}) => {
  expect(await post(fields, headers)).toEqual({ status: 200, error: undefined });
});

test("accepts the key in x-api-key", async () => {
  expect(await post({}, { authorization: "", "x-api-key": mock.apiKey })).toMatchObject({ status: 200 });
});
