import { createAnthropic } from "@ai-sdk/anthropic";
import { isStepCount, streamText, tool } from "ai";
import { apiKey, modelId } from "../rig/model";
import { instructions } from "../rig/stage";
import { type Agent, maxTokens, read, readFile, type Setting } from "./peer";

/** Vercel's AI SDK, storing nothing. */
export async function aiSdk({ modelUrl, pool }: Setting): Promise<Agent> {
  const model = createAnthropic({ baseURL: `${modelUrl}/v1`, apiKey })(modelId);
  const { name, description, schema } = readFile;
  const tools = { [name]: tool({ description, inputSchema: schema, execute: ({ path }) => read(pool, path) }) };
  const options = { model, instructions, tools, maxOutputTokens: maxTokens, maxRetries: 0 };
  return async (prompt) => void (await streamText({ ...options, prompt, stopWhen: isStepCount(10_000) }).text);
}
