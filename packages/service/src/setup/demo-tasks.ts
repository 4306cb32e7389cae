import { demoAgent, demoTasks } from "@roundtrip/demo";
import { z } from "zod";
import { agentDefinition, findAgent, mayUse } from "../agents/lookup";
import { operation } from "../platform/operation";
import { isDemoModel } from "../providers/demo";

export interface DemoTaskSummary {
  id: string;
  title: string;
  description: string;
  prompt: string;
  fileCount: number;
}

export const listDemoTasks = operation({
  access: "member",
  input: z.void(),
  async run({ service, person }): Promise<DemoTaskSummary[]> {
    const agent = await findAgent(service.db, demoAgent.name);
    if (!agent || !mayUse(person, agent)) return [];
    // The tasks are offered as free, which they are not once an admin gives this agent a real model.
    const { model } = await agentDefinition(service.db, agent.id, agent.version);
    if (!isDemoModel(model)) return [];
    return demoTasks.map(({ id, title, description, prompt, files }) => ({
      id,
      title,
      description,
      prompt,
      fileCount: files.length,
    }));
  },
});
