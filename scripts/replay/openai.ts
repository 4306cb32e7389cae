import { openAiModel, type ReplyBlock } from "@roundtrip/harness";
import { replays, startMockOpenAi } from "@roundtrip/testkit";
import { exchangeWith, type Reading } from "./reading";

interface Chunk {
  error?: { message: string };
  usage?: { prompt_tokens: number; completion_tokens: number; prompt_tokens_details?: { cached_tokens: number } };
  choices: {
    finish_reason?: string;
    delta: Partial<Record<"content" | "reasoning" | "reasoning_content", string>> & {
      reasoning_details?: { signature?: string }[];
      tool_calls?: { id?: string; index?: number; function: { name?: string; arguments?: string } }[];
    };
  }[];
}

/** OpenAI's SDK throws on most of these streams, so the second opinion is a plain reading of the whole, by index. */
export async function readOpenAi(sse: string): Promise<[actual: Reading, expected: Reading]> {
  const mock = await startMockOpenAi();
  try {
    mock.script(replays(sse));
    const model = openAiModel({ id: "mock-model", preset: "openai", baseUrl: mock.url, apiKey: mock.apiKey });
    const exchange = await exchangeWith(model, sse);
    const { usage } = exchange;
    const actual = exchange.ok
      ? { stopReason: exchange.stopReason, usage, blocks: exchange.blocks.map(comparable) }
      : { stopReason: `error: ${/said: "(.*)"/.exec(exchange.failure.message)?.[1]}`, usage, blocks: [] };
    return [actual, readWhole(sse)];
  } finally {
    await mock.close();
  }
}

function comparable(block: ReplyBlock): object {
  if (block.type !== "reasoning") return block;
  return {
    type: block.type,
    text: block.text,
    signature: /"signature":"([^"]+)"/.exec(JSON.stringify(block.native))?.[1],
  };
}

function readWhole(sse: string): Reading {
  const chunks: Chunk[] = [...sse.matchAll(/^data: (\{.*)$/gm)].map(([, json = ""]) => JSON.parse(json));
  const choices = chunks.flatMap((chunk) => chunk.choices);
  const counted = chunks.findLast((chunk) => chunk.usage)?.usage;
  const cacheRead = counted?.prompt_tokens_details?.cached_tokens ?? 0;
  const usage = counted && {
    input: counted.prompt_tokens - cacheRead,
    cacheRead,
    cacheWrite: 0,
    output: counted.completion_tokens,
  };
  const error = chunks.find((chunk) => chunk.error)?.error;
  if (error) return { stopReason: `error: ${error.message}`, usage, blocks: [] };

  const deltas = choices.map(({ delta }) => delta);
  const thought = deltas.map((delta) => delta.reasoning ?? delta.reasoning_content).join("");
  const signature = deltas
    .flatMap((delta) => delta.reasoning_details ?? [])
    .findLast((detail) => detail.signature)?.signature;
  const text = deltas.map(({ content }) => content).join("");
  const fragments = deltas.flatMap((delta) => delta.tool_calls ?? []);
  const calls = [...new Set(fragments.map(({ index }) => index))].map((index) => {
    const own = fragments.filter((fragment) => fragment.index === index);
    const input = own.map((fragment) => fragment.function.arguments).join("");
    return { type: "call", id: own[0]?.id, name: own[0]?.function.name, input };
  });
  return {
    stopReason: choices.findLast((choice) => choice.finish_reason)?.finish_reason ?? null,
    usage,
    blocks: [
      ...(thought ? [{ type: "reasoning", text: thought, signature }] : []),
      ...(text ? [{ type: "text", text }] : []),
      ...calls,
    ],
  };
}
