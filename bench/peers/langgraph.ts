import { randomUUID } from "node:crypto";
import { ChatAnthropic } from "@langchain/anthropic";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { END, MessagesDeltaValue, START, StateGraph, StateSchema } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";
import { apiKey, modelId } from "../rig/model";
import { instructions } from "../rig/stage";
import { type Agent, maxTokens, read, readFile, type Setting } from "./peer";

/** LangGraph on Postgres at its best among the modes that save a step before the next: messages kept as deltas. */
export async function langGraph({ modelUrl, pool }: Setting): Promise<Agent> {
  const checkpointer = new PostgresSaver(pool);
  await checkpointer.setup();
  const tools = [tool(({ path }) => read(pool, path), readFile)];
  const options = { model: modelId, anthropicApiUrl: modelUrl, apiKey, maxTokens, maxRetries: 0, streaming: true };
  const model = new ChatAnthropic(options).bindTools(tools);
  const graph = new StateGraph(new StateSchema({ messages: MessagesDeltaValue }))
    .addNode("model", async ({ messages }) => ({
      messages: [await model.invoke([new SystemMessage(instructions), ...messages])],
    }))
    .addNode("tools", new ToolNode(tools))
    .addEdge(START, "model")
    .addConditionalEdges("model", toolsCondition, ["tools", END])
    .addEdge("tools", "model")
    .compile({ checkpointer });

  return async (prompt) => {
    const config = { configurable: { thread_id: randomUUID() }, durability: "sync", recursionLimit: 20_000 } as const;
    await graph.invoke({ messages: [new HumanMessage(prompt)] }, config);
  };
}
