import { demoAgent, demoTasks } from "@roundtrip/demo";
import { z } from "zod";
import { ServiceError } from "../platform/errors";
import { operation } from "../platform/operation";
import { listDemoTasks } from "../setup/demo-tasks";
import { putFile } from "../workspace/operations";
import { sendMessage } from "./messages";
import { createThread, renameThread } from "./operations";

/** Does what a person would do by hand, through the same operations. */
export const startDemoTask = operation({
  access: "member",
  input: z.object({ task: z.string() }),
  async run(caller, input) {
    const offered = await listDemoTasks.call(caller, undefined);
    const task = offered.some(({ id }) => id === input.task) && demoTasks.find(({ id }) => id === input.task);
    if (!task) throw new ServiceError("not_found", "There is no such demo task. An admin may have removed the demo.");

    const { id: threadId } = await createThread.call(caller, { agent: demoAgent.name });
    await renameThread.call(caller, { threadId, title: task.title });
    for (const { path, text } of task.files) await putFile.call(caller, { threadId, path, content: Buffer.from(text) });
    return { threadId, ...(await sendMessage.call(caller, { threadId, text: task.prompt })) };
  },
});
