// A second opinion on framing, from a mock that others wrote.
import { LLMock } from "@copilotkit/aimock";
import { expect, onTestFinished, test } from "vitest";
import { openThread } from "../loop/fixture";
import { anthropicModel } from "./anthropic/model";
import { openAiModel } from "./openai/model";

test.each([
  ["Anthropic's", (url) => anthropicModel({ id: "claude-sonnet-5-6", baseUrl: url, apiKey: "a-dummy-key" })],
  ["OpenAI's", (url) => openAiModel({ id: "gpt-4o", baseUrl: `${url}/v1`, apiKey: "a-dummy-key", preset: "openai" })],
])("a run with parallel calls passes against aimock in %s format", async (_, modelAt) => {
  const mock = new LLMock({ host: "127.0.0.1", port: 0, chunkSize: 5 });
  mock.on(
    { predicate: ({ messages }) => messages.some(({ role }) => role === "tool") },
    { content: "Both are there." },
  );
  mock.on(
    { predicate: () => true },
    { toolCalls: ["a", "b"].map((path) => ({ name: "look", arguments: JSON.stringify({ path }) })) },
  );
  await mock.start();
  onTestFinished(() => mock.stop());

  const thread = await openThread({ model: modelAt(mock.url) });
  expect(await thread.ask("Look at a and b")).toBe("done");
  expect(thread.events("call.ended").map(({ text }) => text)).toEqual(["contents of a", "contents of b"]);
  expect(thread.events("request.replied").at(-1).blocks).toEqual([{ type: "text", text: "Both are there." }]);
  expect(mock.getRequests()).toHaveLength(2);
});
