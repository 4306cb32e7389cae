import assert from "node:assert/strict";
import type { Context, Model, Usage } from "@roundtrip/harness";

export const maxTokens = 1000;
const context: Context = {
  instructions: "",
  tools: [],
  turns: [{ role: "user", blocks: [{ type: "text", origin: "person", text: "Hello" }] }],
};

/** What a stream means, in a form that both readers can be brought to. */
export type Reading = { stopReason: string | null; usage: Usage | undefined; blocks: object[] };

/** Sends a request that the model's mock will answer with `sse`. */
export async function exchangeWith(model: Model, sse: string): ReturnType<Model["send"]> {
  const exchange = await model.send(model.prepare(context, maxTokens), {
    signal: new AbortController().signal,
    onDelta() {},
  });
  assert(
    sse.startsWith(Buffer.from(exchange.received).toString()),
    "The harness did not keep the reply as it was sent",
  );
  if (exchange.ok)
    assert.equal(exchange.received.length, Buffer.byteLength(sse), "The harness kept only part of the reply");
  return exchange;
}
