import { type DemoTask, demoAgent, demoTasks } from "@roundtrip/demo";
import { z } from "zod";
import { findAgent, mayUse } from "../agents/lookup";
import { hasDemo } from "../demo/catalog";
import { operation } from "../platform/operation";

export type DemoTaskSummary = Omit<DemoTask, "files" | "followUps">;

export const listDemoTasks = operation({
  access: "member",
  input: z.void(),
  async run({ service, person }): Promise<DemoTaskSummary[]> {
    const agent = await findAgent(service.db, demoAgent.name);
    // The tasks are offered as free, which they are not once an admin gives this agent a real model.
    if (!agent || !mayUse(person, agent) || !(await hasDemo(service.db))) return [];
    return demoTasks.map(({ files: _files, followUps: _followUps, ...summary }) => summary);
  },
});
