import { type MockAnthropic, type MockOptions, type Step, startMockAnthropic } from "@roundtrip/testkit";
import { onTestFinished } from "vitest";
import type { Context } from "../../context/context";
import type { Turn } from "../../journal/blocks";
import type { Exchange, SendOptions } from "../model";
import { type AnthropicModelOptions, anthropicModel } from "./model";

export const hello: Turn = { role: "user", blocks: [{ type: "text", origin: "person", text: "Hello" }] };

type Sending = Partial<Context & SendOptions> & { maxTokens?: number; model?: Partial<AnthropicModelOptions> };

export interface Provider {
  mock: MockAnthropic;
  /** One request from the real model adapter, answered by `step`. */
  send(step: Step, sending?: Sending): Promise<Exchange>;
}

/** For this folder's tests: a strict mock that lives as long as the test. */
export async function startProvider(options?: MockOptions): Promise<Provider> {
  const mock = await startMockAnthropic(options);
  onTestFinished(() => mock.close());
  return {
    mock,
    send(step, sending = {}) {
      const { instructions = "Be brief.", tools = [], turns = [hello], maxTokens = 16_000 } = sending;
      const { signal = new AbortController().signal, onDelta = () => {} } = sending;
      const model = anthropicModel({
        id: "claude-sonnet-5-6",
        baseUrl: mock.url,
        apiKey: mock.apiKey,
        ...sending.model,
      });
      mock.respond(() => step);
      return model.send(model.prepare({ instructions, tools, turns }, maxTokens), { signal, onDelta });
    },
  };
}
