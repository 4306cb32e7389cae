import { demoAgent, demoTasks } from "@roundtrip/demo";
import { z } from "zod";
import { postTo } from "../journal/post";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { admitRuns } from "../runs/admission";
import { queueRun } from "../runs/transitions";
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
    const { runId } = await sendMessage.call(caller, { threadId, text: task.prompt });
    if (task.asksTwice) await askAgain(caller, threadId, task.prompt);
    return { threadId, runId };
  },
});

/** Sent as a message, it would join the first run. This one waits in line behind it. */
async function askAgain({ service, person }: Caller, threadId: string, text: string): Promise<void> {
  await postTo(service, threadId, async (tx, post) => {
    post({ type: "message.added", runId: await queueRun(tx, post, threadId, person), person: person.id, text });
  });
  await admitRuns(service, person.id);
}
