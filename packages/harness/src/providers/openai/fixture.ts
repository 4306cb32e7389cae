import { type MockOpenAi, type MockOpenAiOptions, type Step, startMockOpenAi } from "@roundtrip/testkit";
import { onTestFinished } from "vitest";
import type { Context } from "../../context/context";
import { hello } from "../anthropic/fixture";
import type { Exchange, Model } from "../model";
import { type OpenAiModelOptions, openAiModel } from "./model";

export interface Server {
  mock: MockOpenAi;
  model: Model;
  /** What has streamed, each delta after its type. */
  deltas: string[];
  /** One request from the real adapter, answered by `step`. */
  send(step: Step, context?: Partial<Context>): Promise<Exchange>;
}

/** For this folder's tests: a strict mock that lives as long as the test, and a model with its preset. */
export async function startServer(
  options: MockOpenAiOptions = {},
  own: Partial<OpenAiModelOptions> = {},
): Promise<Server> {
  const mock = await startMockOpenAi(options);
  onTestFinished(() => mock.close());
  const { url: baseUrl, apiKey } = mock;
  const model = openAiModel({ id: "mock-model", baseUrl, apiKey, preset: options.server ?? "openai", ...own });
  const deltas: string[] = [];
  return {
    mock,
    model,
    deltas,
    send(step, context) {
      mock.respond(() => step);
      return model.send(model.prepare({ instructions: "Be brief.", tools: [], turns: [hello], ...context }, 1_000), {
        signal: new AbortController().signal,
        onDelta: (type, text) => deltas.push(`${type} ${text}`),
      });
    },
  };
}
