import { demoAgent, demoTasks } from "@roundtrip/demo";
import { z } from "zod";
import { editContext } from "../context/edits";
import { postTo } from "../journal/post";
import { readEventsOfType } from "../journal/read";
import { ServiceError } from "../platform/errors";
import { type Caller, operation } from "../platform/operation";
import { smallDemoModelRef } from "../providers/demo";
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
  output: z.object({ threadId: z.string(), runId: z.string() }),
  async run(caller, input) {
    const offered = await listDemoTasks.call(caller, undefined);
    const task = offered.some(({ id }) => id === input.task) && demoTasks.find(({ id }) => id === input.task);
    if (!task) throw new ServiceError("not_found", "There is no such demo task. An admin may have removed the demo.");

    const { service, person } = caller;
    const { id: threadId } = await createThread.call(caller, { agent: demoAgent.name });
    await renameThread.call(caller, { threadId, title: task.title });
    if (task.window)
      await service.db.thread.update({ where: { id: threadId }, data: { overrides: { model: smallDemoModelRef } } });
    for (const { path, text } of task.files) await putFile.call(caller, { threadId, path, content: Buffer.from(text) });
    const { runId } = await sendMessage.call(caller, { threadId, text: task.prompt });
    if (task.isPinned) await pinFirstMessage(caller, threadId);
    // Sent as messages, they would join the first run. These wait in line behind it.
    for (const text of task.followUps ?? []) {
      await postTo(service, threadId, async (tx, post) => {
        post({ type: "message.added", runId: await queueRun(tx, post, threadId, person), person: person.id, text });
      });
      await admitRuns(service, person.id);
    }
    return { threadId, runId };
  },
});

async function pinFirstMessage(caller: Caller, threadId: string): Promise<void> {
  const [first] = await readEventsOfType(caller.service.db, threadId, ["message.added"]);
  await editContext.call(caller, { threadId, edit: { kind: "pin", message: first?.seq } });
}
