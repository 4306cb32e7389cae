// Usage: npx tsx scripts/replay-streams.ts FOLDER
//
// Serves each recorded Anthropic stream in FOLDER (anthropic-*.sse, or anthropic-*.jsonl with one event a line) to the
// harness and to the SDK's own stream helper, and fails if they read it differently.
import assert from "node:assert/strict";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import Anthropic from "@anthropic-ai/sdk";
import { anthropicModel, type Context, type ReplyBlock, type Usage } from "@roundtrip/harness";
import { type MockAnthropic, replays, startMockAnthropic } from "@roundtrip/testkit";

const modelId = "claude-sonnet-5-6";
const maxTokens = 1000;
const context: Context = {
  instructions: "",
  tools: [],
  turns: [{ role: "user", blocks: [{ type: "text", origin: "person", text: "Hello" }] }],
};

/** What a stream means, in a form that both readers can be brought to. */
type Reading = { stopReason: string | null; usage: Usage | undefined; blocks: object[] };

async function loadStream(path: string): Promise<string> {
  const text = await readFile(path, "utf8");
  // A recording may have been saved without the empty line that ends its last frame.
  if (path.endsWith(".sse")) return `${text.trimEnd()}\n\n`;
  const lines = text.split(/\r?\n/).filter((line) => line.trim() !== "");
  return lines.map((line) => `event: ${JSON.parse(line).type}\ndata: ${line}\n\n`).join("");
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
  const exchange = await model.send(model.prepare(context, maxTokens), {
    signal: new AbortController().signal,
    onDelta() {},
  });
  assert.equal(Buffer.from(exchange.received).toString(), sse, "The harness did not keep the reply as it was sent");
  const { usage } = exchange;
  if (exchange.ok) return { stopReason: exchange.stopReason, usage, blocks: exchange.blocks.map(comparable) };
  if (exchange.failure.kind === "refusal") return { stopReason: "refusal", usage, blocks: [] };
  throw new Error(exchange.failure.message);
}

function comparable(block: ReplyBlock): object {
  return "native" in block ? block.native.block : block;
}

async function replay(path: string): Promise<string> {
  const sse = await loadStream(path);
  const mock = await startMockAnthropic();
  try {
    const expected = await readWithSdk(mock, sse);
    assert.deepEqual(await readWithHarness(mock, sse), expected);
    return `${expected.stopReason}, blocks: ${expected.blocks.length}, output tokens: ${expected.usage?.output}`;
  } finally {
    await mock.close();
  }
}

async function replayFolder(folder: string | undefined): Promise<void> {
  if (!folder) throw new Error("Usage: npx tsx scripts/replay-streams.ts FOLDER");
  const names = (await readdir(folder)).filter((name) => /^anthropic-.*\.(sse|jsonl)$/.test(name)).sort();
  if (names.length === 0) throw new Error(`${folder} holds no anthropic-*.sse or anthropic-*.jsonl file.`);
  for (const name of names) {
    try {
      console.log(`ok    ${name} (${await replay(join(folder, name))})`);
    } catch (error) {
      console.log(`FAIL  ${name}`);
      fail(error);
    }
  }
}

function fail(error: unknown): void {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}

await replayFolder(process.argv[2]).catch(fail);
