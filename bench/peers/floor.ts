import { randomUUID } from "node:crypto";
import Anthropic from "@anthropic-ai/sdk";
import { z } from "zod";
import { apiKey, modelId } from "../rig/model";
import { instructions } from "../rig/stage";
import { type Agent, maxTokens, read, readFile, type Setting } from "./peer";

/** The least that a loop which keeps its messages can do: the bare SDK, and two inserts a step. */
export async function floor({ modelUrl, pool }: Setting): Promise<Agent> {
  await pool.query("CREATE TABLE messages (run_id uuid, n int, message text, PRIMARY KEY (run_id, n))");
  const client = new Anthropic({ baseURL: modelUrl, apiKey, authToken: null, maxRetries: 0 });
  const { name, description, schema } = readFile;
  const tools = [{ name, description, input_schema: { ...z.toJSONSchema(schema), type: "object" as const } }];

  return async (prompt) => {
    const runId = randomUUID();
    const messages: Anthropic.MessageParam[] = [];
    async function keep(message: Anthropic.MessageParam): Promise<void> {
      const values = [runId, messages.push(message), JSON.stringify(message)];
      await pool.query({ name: "keep", text: "INSERT INTO messages VALUES ($1, $2, $3)", values });
    }
    await keep({ role: "user", content: prompt });
    for (;;) {
      const request = { model: modelId, max_tokens: maxTokens, system: instructions, tools, messages };
      const { content } = await client.messages.stream(request).finalMessage();
      await keep({ role: "assistant", content });
      const call = content.find((block) => block.type === "tool_use");
      if (!call) return;
      const text = await read(pool, schema.parse(call.input).path);
      await keep({ role: "user", content: [{ type: "tool_result", tool_use_id: call.id, content: text }] });
    }
  };
}
