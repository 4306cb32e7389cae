import Anthropic from "@anthropic-ai/sdk";
import { anthropicModel, type ReplyBlock } from "@roundtrip/harness";
import { type MockAnthropic, replays, startMockAnthropic } from "@roundtrip/testkit";
import { exchangeWith, maxTokens, type Reading } from "./reading";

const modelId = "claude-sonnet-5-6";

/** The second opinion is the SDK's own stream helper. */
export async function readAnthropic(sse: string): Promise<[actual: Reading, expected: Reading]> {
  const mock = await startMockAnthropic();
  try {
    return [await readWithHarness(mock, sse), await readWithSdk(mock, sse)];
  } finally {
    await mock.close();
  }
}

async function readWithSdk(mock: MockAnthropic, sse: string): Promise<Reading> {
  mock.script(replays(sse));
  const client = new Anthropic({ baseURL: mock.url, apiKey: mock.apiKey, authToken: null, maxRetries: 0 });
  const stream = client.messages.stream({
    model: modelId,
    max_tokens: maxTokens,
    messages: [{ role: "user", content: "Hello" }],
  });
  // The finished message holds arguments only in parsed form.
  const rawInputs: string[] = [];
  stream.on("streamEvent", (event) => {
    if (event.type !== "content_block_delta" || event.delta.type !== "input_json_delta") return;
    rawInputs[event.index] = (rawInputs[event.index] ?? "") + event.delta.partial_json;
  });
  const { content, stop_reason, usage } = await stream.finalMessage();

  const blocks = content.map((block, index) => {
    if (block.type === "text") return { type: "text", text: block.text };
    if (block.type !== "tool_use") return { ...block };
    return { type: "call", id: block.id, name: block.name, input: rawInputs[index] || JSON.stringify(block.input) };
  });
  return {
    stopReason: stop_reason,
    usage: {
      input: usage.input_tokens,
      cacheRead: usage.cache_read_input_tokens ?? 0,
      cacheWrite: usage.cache_creation_input_tokens ?? 0,
      output: usage.output_tokens,
    },
    // What came before a refusal must be discarded.
    blocks: stop_reason === "refusal" ? [] : blocks,
  };
}

async function readWithHarness(mock: MockAnthropic, sse: string): Promise<Reading> {
  mock.script(replays(sse));
  const model = anthropicModel({ id: modelId, baseUrl: mock.url, apiKey: mock.apiKey });
  const exchange = await exchangeWith(model, sse);
  const { usage } = exchange;
  if (exchange.ok) return { stopReason: exchange.stopReason, usage, blocks: exchange.blocks.map(comparable) };
  if (exchange.failure.kind === "refusal") return { stopReason: "refusal", usage, blocks: [] };
  throw new Error(exchange.failure.message);
}

function comparable(block: ReplyBlock): object {
  return "native" in block ? block.native.block : block;
}
